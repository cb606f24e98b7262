package client

import (
	"cmp"
	"strings"
	"sync"
)

// leases are those that one client has taken. To catcher, an address means whoever holds it now. A client sends its own
// lease's ID in its place, so that after that lease has ended it cannot act under the next holder's.
type leases struct {
	mu          sync.Mutex
	idByAddress map[string]string
}

func (l *leases) add(in *Inbox) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.idByAddress == nil {
		l.idByAddress = map[string]string{}
	}
	l.idByAddress[normalizeAddress(in.Address)] = in.ID
}

// resolve returns the ID for an address that this client has leased, and any other name as it is.
func (l *leases) resolve(name string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return cmp.Or(l.idByAddress[normalizeAddress(name)], name)
}

func normalizeAddress(address string) string {
	return strings.ToLower(strings.TrimSpace(address))
}
