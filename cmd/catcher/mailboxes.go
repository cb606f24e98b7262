package main

import (
	"errors"
	"strings"

	"github.com/catcher-mail/catcher/internal/imap"
	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/pop3"
)

type mailboxSettings struct {
	IMAP address `name:"imap" placeholder:"ADDRESS" help:"Serve IMAP here. Log in as an address to see its mail, or as any other name to see all."`
	POP3 address `name:"pop3" env:"CATCHER_POP3" placeholder:"ADDRESS" help:"Serve POP3 here, with the same logins."` // kong would name it CATCHER_POP_3
}

func (s *server) openMailboxes() error {
	forPOP3 := s.settings.Auth
	if s.logins.pop3 != nil {
		forPOP3 = credentials{check: s.logins.pop3}
	}
	return errors.Join(
		s.listen("imap", s.settings.IMAP, imap.New(s.box, s.settings.Auth.account, s.log).Serve),
		s.listen("pop3", s.settings.POP3, pop3.New(s.box, forPOP3.account, s.log).Serve),
	)
}

// account is an inbox.Login. A user that the credentials know sees all mail; --auth's password also opens any address.
func (c credentials) account(user, password string) (inbox.Account, bool) {
	switch {
	case c.check == nil:
		return inbox.AccountOf(user), true
	case c.check(user, password):
		return inbox.AccountOfAll(user), true
	}
	return inbox.AccountOf(user), c.user != "" && strings.Contains(user, "@") && c.check(c.user, password)
}
