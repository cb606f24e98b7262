package store

import lru "github.com/hashicorp/golang-lru/v2"

const recentInboxCount = 1024

// recentInboxes caches the newest generated inboxes as they were inserted. See cache.go for how it stays true.
type recentInboxes struct {
	byID *lru.Cache[Serial, Inbox]
	ids  *lru.Cache[string, Serial] // by address
}

func newRecentInboxes() recentInboxes {
	// These fail only for a size below 1.
	byID, _ := lru.New[Serial, Inbox](recentInboxCount)
	ids, _ := lru.New[string, Serial](recentInboxCount)
	return recentInboxes{byID: byID, ids: ids}
}

func (r recentInboxes) add(inbox Inbox) {
	r.byID.Add(inbox.ID, inbox)
	r.ids.Add(inbox.Address, inbox.ID)
}

func (r recentInboxes) get(id Serial) (Inbox, bool) { return r.byID.Peek(id) }

// byAddress returns the address's latest inbox: no other can have it until this one has ended, which is a change.
func (r recentInboxes) byAddress(address string) (Inbox, bool) {
	id, found := r.ids.Peek(address)
	if !found {
		return Inbox{}, false
	}
	return r.get(id)
}

func (r recentInboxes) markChanged(id Serial) { r.byID.Remove(id) }

func (r recentInboxes) clear() { r.byID.Purge() }
