package smtp

import (
	"crypto/rand"
	"slices"
	"strconv"
	"strings"

	"github.com/emersion/go-sasl"
	gosmtp "github.com/emersion/go-smtp"
)

// mechanism is a way to log in: what we ask, and how to read the answers.
type mechanism struct {
	challenges  []string
	credentials func(answers []string) (user, password string)
}

func (c *conn) onAuth(cmd command) {
	if c.txn == nil {
		c.transcript.resumeOpening()
	}
	name, initial := cutWord(cmd.arg)
	switch {
	case !slices.Contains(allMechanisms, strings.ToUpper(name)):
		c.transcript.client("AUTH " + hidden) // the mechanism may be missing, and this the password
	case initial != "":
		c.transcript.client("AUTH " + name + " " + hidden)
	default:
		c.transcript.client(cmd.line)
	}
	if c.authenticated {
		c.warnings.add("AUTH came a second time.")
	}
	c.greetIfNeeded(cmd)
	c.hand("AUTH " + cmd.arg + "\r\n")
}

// watchAuthReply follows the exchange that go-smtp leads.
func (c *conn) watchAuthReply(line string) {
	code, _ := strconv.Atoi(line[:3])
	c.secret = code == 334
	if code >= 400 {
		c.record(code, line, nil)
	}
}

var allMechanisms = []string{"PLAIN", "LOGIN", "CRAM-MD5", "XOAUTH2"}

// AuthMechanisms lists what EHLO offers.
func (c *conn) AuthMechanisms() []string {
	switch {
	case c.needsTLS():
		return nil
	case c.server.opts.Authenticate != nil:
		return allMechanisms[:2] // the others show no password to check
	}
	return allMechanisms
}

// Auth starts an exchange.
func (c *conn) Auth(name string) (sasl.Server, error) {
	if c.needsTLS() {
		return nil, replyNeedTLS.err()
	}
	if !slices.Contains(c.AuthMechanisms(), name) {
		return nil, gosmtp.ErrAuthUnknownMechanism
	}
	e := &exchange{conn: c}
	switch name {
	case "PLAIN":
		e.mechanism = mechanism{[]string{""}, plainCredentials}
	case "LOGIN":
		e.mechanism = mechanism{[]string{"Username:", "Password:"}, loginCredentials}
	case "CRAM-MD5":
		e.mechanism = mechanism{[]string{"<" + rand.Text() + "@" + c.server.opts.Hostname + ">"}, cramCredentials}
	case "XOAUTH2":
		e.mechanism = mechanism{[]string{""}, oauthCredentials}
	}
	return e, nil
}

// exchange is one AUTH command under way.
type exchange struct {
	mechanism
	conn    *conn
	answers []string
}

// Next takes an answer, which is nil if AUTH came without one. Success is an error too: go-smtp would remember a
// proper one beyond STARTTLS, and refuse the login that must follow it.
func (e *exchange) Next(answer []byte) (challenge []byte, done bool, err error) {
	if answer != nil {
		e.answers = append(e.answers, string(answer))
	}
	if len(e.answers) < len(e.challenges) {
		return []byte(e.challenges[len(e.answers)]), false, nil
	}
	return nil, true, e.conn.logIn(e.credentials(e.answers)).err()
}

func (c *conn) logIn(user, password string) reply {
	check := c.server.opts.Authenticate
	c.session.User = printable(user, maxName) // after a failure too, as it may name the run that is waiting
	c.authenticated = check == nil || check(user, password)
	if !c.authenticated {
		return replyBadCredentials
	}
	return replyAuthenticated
}

// RFC 4616: an identity to act as, the user and the password, with NULs between.
func plainCredentials(answers []string) (user, password string) {
	if fields := strings.SplitN(answers[0], "\x00", 3); len(fields) == 3 {
		return fields[1], fields[2]
	}
	return "", "" // any part of it might be the password
}

func loginCredentials(answers []string) (user, password string) { return answers[0], answers[1] }

// RFC 2195: the user, a space and a digest.
func cramCredentials(answers []string) (user, password string) {
	return answers[0][:max(0, strings.LastIndexByte(answers[0], ' '))], ""
}

// XOAUTH2: "user=NAME" and "auth=Bearer TOKEN", each ended by byte 1.
func oauthCredentials(answers []string) (user, password string) {
	for field := range strings.SplitSeq(answers[0], "\x01") {
		if user, ok := strings.CutPrefix(field, "user="); ok {
			return user, ""
		}
	}
	return "", ""
}
