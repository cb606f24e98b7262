package main

import (
	"errors"
	"strings"

	"github.com/catcher-mail/catcher/internal/folder"
	"github.com/catcher-mail/catcher/internal/guard"
)

// credentials are the value of a flag such as --auth, or a legacy list of users.
type credentials struct {
	check guard.Login // nil if no login is required
	user  string      // the flag's user; empty for a list of users
}

func (c *credentials) UnmarshalText(text []byte) error {
	user, password, ok := strings.Cut(string(text), ":")
	if !ok || user == "" || password == "" {
		return errors.New("write it as USER:PASSWORD") // the value stays out of logs
	}
	c.check = guard.Password(user, password)
	c.user = user
	return nil
}

func (c credentials) isSet() bool { return c.check != nil }

// mailboxLogin checks an IMAP or POP3 login. A known user sees all mail. The password of --auth also works with any
// address as the user name, and then shows that address's mail.
func (c credentials) mailboxLogin(user, password string) (folder.Account, bool) {
	if !c.isSet() {
		return folder.AccountOf(user), true
	}
	if c.check(user, password) {
		return folder.AccountOfAll(user), true
	}
	isAddress := strings.Contains(user, "@")
	hasFlagPassword := c.user != "" && c.check(c.user, password)
	return folder.AccountOf(user), isAddress && hasFlagPassword
}
