package smtp

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/emersion/go-sasl"
	gosmtp "github.com/emersion/go-smtp"

	"github.com/catcher-mail/catcher/internal/xoauth2"
)

var (
	allMechanisms      = []string{"PLAIN", "LOGIN", "CRAM-MD5", "XOAUTH2"}
	passwordMechanisms = []string{"PLAIN", "LOGIN"} // the others carry no password that we could check
)

// AuthMechanisms returns what EHLO offers.
func (s *session) AuthMechanisms() []string {
	if s.conn.needsStartTLS() || s.server.opts.HideAuth {
		return nil
	}
	return s.acceptedMechanisms()
}

// acceptedMechanisms returns what AUTH takes, even from a sender to whom it was not offered.
func (s *session) acceptedMechanisms() []string {
	if s.server.opts.Authenticate != nil {
		return passwordMechanisms
	}
	return allMechanisms
}

// Auth starts an exchange.
func (s *session) Auth(mechanism string) (sasl.Server, error) {
	if s.conn.needsStartTLS() {
		return nil, replyNeedTLS.err()
	}
	if !slices.Contains(s.acceptedMechanisms(), mechanism) {
		return nil, gosmtp.ErrAuthUnknownMechanism
	}
	exchange := &authExchange{session: s}
	switch mechanism {
	case "PLAIN":
		exchange.challenges = []string{""}
		exchange.credentials = plainCredentials
	case "LOGIN":
		exchange.challenges = []string{"Username:", "Password:"}
		exchange.credentials = loginCredentials
	case "CRAM-MD5":
		exchange.challenges = []string{"<" + rand.Text() + "@" + s.server.opts.Hostname + ">"}
		exchange.credentials = cramCredentials
	case "XOAUTH2":
		exchange.challenges = []string{""}
		exchange.credentials = oauthCredentials
	}
	return exchange, nil
}

// logIn checks credentials and reports whether they pass.
func (s *session) logIn(user, password string) bool {
	s.user = printable(user, maxName) // kept after a failure too, because it may name the run that is waiting
	authenticate := s.server.opts.Authenticate
	s.authenticated = authenticate == nil || authenticate(user, password)
	return s.authenticated
}

// authExchange is the sasl.Server for one AUTH command. Of our mechanisms go-sasl serves only PLAIN, and it refuses
// malformed credentials, which we accept.
type authExchange struct {
	session     *session
	challenges  []string
	credentials func(answers []string) (user, password string)
	answers     []string
}

// Next takes an answer, which is nil if AUTH came without one.
func (e *authExchange) Next(answer []byte) (challenge []byte, done bool, err error) {
	if answer != nil {
		e.answers = append(e.answers, string(answer))
	}
	if len(e.answers) < len(e.challenges) {
		return []byte(e.challenges[len(e.answers)]), false, nil
	}
	user, password := e.credentials(e.answers)
	if !e.session.logIn(user, password) {
		return nil, true, replyBadCredentials.err()
	}
	// After a nil error go-smtp would refuse any further AUTH, even the one that must follow STARTTLS.
	return nil, true, replyAuthenticated.err()
}

// RFC 4616: an identity to act as, the user and the password, with NULs between.
func plainCredentials(answers []string) (user, password string) {
	fields := strings.SplitN(answers[0], "\x00", 3)
	if len(fields) != 3 {
		return "", "" // any part of it might be the password
	}
	return fields[1], fields[2]
}

func loginCredentials(answers []string) (user, password string) { return answers[0], answers[1] }

// RFC 2195: the user, a space and a digest.
func cramCredentials(answers []string) (user, password string) {
	space := strings.LastIndexByte(answers[0], ' ')
	if space < 0 {
		return "", ""
	}
	return answers[0][:space], ""
}

func oauthCredentials(answers []string) (user, password string) { return xoauth2.Parse(answers[0]) }
