package imap

import (
	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-sasl"

	"github.com/catcher-mail/catcher/internal/xoauth2"
)

var _ imapserver.SessionSASL = (*session)(nil)

func (s *session) Login(user, password string) error {
	account, ok := s.login(user, password)
	if !ok {
		return imapserver.ErrAuthFailed
	}
	s.account = account
	return nil
}

func (s *session) AuthenticateMechanisms() []string { return []string{"PLAIN", "XOAUTH2"} }

func (s *session) Authenticate(mechanism string) (sasl.Server, error) {
	switch mechanism {
	case "PLAIN":
		return sasl.NewPlainServer(s.loginPlain), nil
	case "XOAUTH2":
		return oauthExchange{s}, nil
	}
	return nil, no(imap.ResponseCodeCannot, "Use PLAIN or XOAUTH2")
}

func (s *session) loginPlain(identity, user, password string) error {
	if identity != "" && identity != user {
		return no(imap.ResponseCodeAuthorizationFailed, "Log in as the user whose mail you want")
	}
	return s.Login(user, password)
}

// oauthExchange is the sasl.Server for XOAUTH2. The token is checked as the password.
type oauthExchange struct{ session *session }

func (e oauthExchange) Next(response []byte) (challenge []byte, done bool, err error) {
	if response == nil {
		return nil, false, nil // asks for the response
	}
	user, token := xoauth2.Parse(string(response))
	if user == "" {
		return nil, true, imapserver.ErrAuthFailed
	}
	return nil, true, e.session.Login(user, token)
}
