package relay

import (
	"errors"
	"fmt"
	"net"
	"net/smtp"
	"slices"
	"strings"
)

// logIn runs AUTH if the server's URL has a user name.
func (c *client) logIn(options Options) error {
	login := options.Server.login
	if login == nil {
		return nil
	}
	if !c.isPrivate() && !options.PlaintextAuth {
		return errors.New("the server offers no STARTTLS, so the password was not sent; " +
			"use smtps:// or set --relay-plaintext-auth")
	}

	user := login.Username()
	password, _ := login.Password()
	_, list := c.smtp.Extension("AUTH")
	offered := strings.Fields(strings.ToUpper(list))
	var auth *passwordAuth
	switch {
	case slices.Contains(offered, "PLAIN"): // RFC 4616
		auth = &passwordAuth{mechanism: "PLAIN", initialResponse: []byte("\x00" + user + "\x00" + password)}
	case slices.Contains(offered, "LOGIN"):
		auth = &passwordAuth{mechanism: "LOGIN", answers: []string{user, password}}
	default:
		return errors.New("the server offers neither AUTH PLAIN nor AUTH LOGIN")
	}

	err := c.smtp.Auth(auth)
	if code := replyCode(err); code != 0 {
		// The reply's text is left out, because it may quote what we sent.
		return fmt.Errorf("the login was refused with %d; check the user and password in --relay", code)
	}
	return wrapStep("AUTH", err)
}

// isPrivate reports whether the connection is encrypted or stays on this machine.
func (c *client) isPrivate() bool {
	if _, encrypted := c.smtp.TLSConnectionState(); encrypted {
		return true
	}
	remote, isTCP := c.conn.RemoteAddr().(*net.TCPAddr)
	return isTCP && remote.IP.IsLoopback()
}

// passwordAuth is an smtp.Auth that answers a server's prompts in order, whatever their wording. net/smtp has no LOGIN,
// and its PLAIN has its own rule on when TLS is needed. go-sasl's LOGIN accepts only the exact prompt "Password:".
type passwordAuth struct {
	mechanism       string
	initialResponse []byte
	answers         []string
}

func (a *passwordAuth) Start(*smtp.ServerInfo) (string, []byte, error) {
	return a.mechanism, a.initialResponse, nil
}

func (a *passwordAuth) Next(_ []byte, more bool) ([]byte, error) {
	if !more {
		return nil, nil
	}
	if len(a.answers) == 0 {
		return nil, errors.New("the server asks for more than a user and a password")
	}
	answer := a.answers[0]
	a.answers = a.answers[1:]
	return []byte(answer), nil
}
