package folder

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
)

// Account is whom an IMAP or POP3 client has logged in as. Each has its own flags and removals.
type Account struct {
	name    string
	address string // empty for all mail
}

// Login checks a user's password, and returns what the user may read.
type Login func(user, password string) (account Account, ok bool)

// AccountOf sees the mail for a name that is an address, and all mail for any other name.
func AccountOf(name string) Account {
	if !strings.Contains(name, "@") {
		return AccountOfAll(name)
	}
	address := message.CanonicalAddress(strings.TrimSpace(name))
	return Account{name: "to:" + address, address: address}
}

// AccountOfAll sees all mail, whatever its name.
func AccountOfAll(name string) Account {
	return Account{name: "all:" + message.CanonicalAddress(strings.TrimSpace(name))}
}
