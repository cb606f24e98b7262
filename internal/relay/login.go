package relay

import (
	"errors"
	"fmt"
	"net"
	"net/smtp"
	"slices"
	"strings"
)

func (s *session) logIn(options Options) error {
	given := options.Server.login
	if given == nil {
		return nil
	}
	_, encrypted := s.client.TLSConnectionState()
	peer, _ := s.conn.RemoteAddr().(*net.TCPAddr)
	if loopback := peer != nil && peer.IP.IsLoopback(); !encrypted && !loopback && !options.PlaintextAuth {
		return errors.New("the server offers no STARTTLS, so the password was not sent; use smtps:// or set --relay-plaintext-auth")
	}
	password, _ := given.Password()
	_, list := s.client.Extension("AUTH")
	var auth login
	switch offered := strings.Fields(strings.ToUpper(list)); {
	case slices.Contains(offered, "PLAIN"): // RFC 4616
		auth = login{mechanism: "PLAIN", initial: []byte("\x00" + given.Username() + "\x00" + password)}
	case slices.Contains(offered, "LOGIN"):
		auth = login{mechanism: "LOGIN", answers: []string{given.Username(), password}}
	default:
		return errors.New("the server offers neither AUTH PLAIN nor AUTH LOGIN")
	}
	err := s.client.Auth(&auth)
	if code := replyCode(err); code != 0 { // the reply's text may quote what we sent
		return fmt.Errorf("the login was refused with %d; check the user and password in --relay", code)
	}
	return step("AUTH", err)
}

// login answers a server's prompts in order, whatever their wording. net/smtp has no LOGIN, and its PLAIN has its own
// rule on when to do without TLS.
type login struct {
	mechanism string
	initial   []byte
	answers   []string
}

func (l *login) Start(*smtp.ServerInfo) (string, []byte, error) { return l.mechanism, l.initial, nil }

func (l *login) Next(_ []byte, more bool) ([]byte, error) {
	if !more {
		return nil, nil
	}
	if len(l.answers) == 0 {
		return nil, errors.New("the server asks for more than a user and a password")
	}
	answer := l.answers[0]
	l.answers = l.answers[1:]
	return []byte(answer), nil
}
