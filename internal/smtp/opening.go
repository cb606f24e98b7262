package smtp

import "github.com/catcher-mail/catcher/internal/message"

// opening is how far a connection got before its first MAIL.
type opening struct {
	greeting    string // EHLO or HELO; empty if the sender has sent neither
	authOffered bool
	authTried   bool
	sentMail    bool
	explained   bool // an attempt has been recorded, and says more than a hang-up would
}

// recordEarlyHangUp records a sender that greeted and then hung up, with no MAIL and no QUIT. A port probe does not
// greet, and a health check quits.
func (s *session) recordEarlyHangUp() {
	o := s.opening
	if o.greeting == "" || o.sentMail || o.explained {
		return
	}
	reason := "the sender hung up after " + o.greeting + ", before MAIL"
	if o.authOffered && !o.authTried {
		reason += "; " + s.emptyCredentialsHint()
	}
	s.record(noReply, reason, message.Envelope{})
}

// nodemailer, and so Auth.js, hangs up if AUTH is offered and its user or password is empty.
func (s *session) emptyCredentialsHint() string {
	const cause = "its SMTP credentials may be empty: "
	if s.server.opts.Authenticate != nil {
		return cause + "give it the user and password that catcher requires"
	}
	return cause + "give it any user and password, or start catcher with --no-smtp-auth"
}
