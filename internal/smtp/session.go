package smtp

import (
	"slices"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/catcher-mail/catcher/internal/message"
)

// session is go-smtp's Session: it decides what to accept from one sender. It lasts as long as the connection.
type session struct {
	server *Server
	conn   *connection

	helo          string
	user          string
	authenticated bool
	warnings      warnings // about the connection; each of its mails gets them
	opening       opening

	txn         *transaction // nil between transactions
	lastRefusal *reply       // since MAIL; repeated to the commands that were pipelined behind it

	// commandWarnings are about the MAIL or RCPT line that go-smtp is handling. The line filter sets them, because
	// only it sees the line as it was sent.
	commandWarnings warnings
}

var _ gosmtp.AuthSession = (*session)(nil)

// Mail opens a transaction.
func (s *session) Mail(from string, options *gosmtp.MailOptions) error {
	from = addressFromGoSMTP(from)
	if refusal := s.accessRefusal(); refusal != nil {
		s.refuseSender(refusal, from)
		return refusal.err()
	}
	s.txn = &transaction{
		envelope:      message.Envelope{From: from},
		tracked:       s.server.faults.Begin(s.user),
		announcedSize: options.Size,
		announcedUTF8: options.UTF8,
	}
	s.txn.addAddressWarnings(from, s.commandWarnings)
	s.conn.socket.setBusy(true)
	return nil
}

// accessRefusal returns the reply to a sender that may not send mail yet, or nil.
func (s *session) accessRefusal() *reply {
	switch {
	case s.conn.needsStartTLS():
		return replyNeedTLS
	case s.server.opts.Authenticate != nil && !s.authenticated:
		return replyNeedAuth
	}
	return nil
}

// Rcpt adds a recipient to the open transaction.
func (s *session) Rcpt(to string, _ *gosmtp.RcptOptions) error {
	to = addressFromGoSMTP(to)
	if refusal := s.txn.limitRefusal(s.server.maxSize); refusal != nil {
		s.refuse(refusal, to)
		return refusal.err()
	}
	s.txn.tracked.AddRecipient(to)
	if err := s.applyRecipientFault(to); err != nil {
		return err
	}
	s.txn.addRecipient(to, s.commandWarnings)
	return nil
}

// Reset does nothing. go-smtp does not say why it resets, and an attempt must name the cause; see resetBy.
func (s *session) Reset() {}

// Logout does nothing, because lineFilter.Close follows it.
func (s *session) Logout() error { return nil }

// recipients returns those accepted in the open transaction, if there is one.
func (s *session) recipients() []string {
	if s.txn == nil {
		return nil
	}
	return s.txn.envelope.To
}

func (s *session) endTransaction() {
	if s.txn == nil {
		return
	}
	s.txn.tracked.End()
	s.txn = nil
	s.conn.socket.setBusy(false)
}

// forgetSender discards what the sender has said about itself.
func (s *session) forgetSender() {
	s.helo = ""
	s.user = ""
	s.authenticated = false
	s.warnings = nil
}

// snapshot returns what is stored about the session with a mail or an attempt.
func (s *session) snapshot() message.Session {
	warnings := slices.Clone(s.warnings)
	var accepted message.Acceptances
	if s.txn != nil {
		warnings = append(warnings, s.txn.warnings...)
		accepted = s.txn.tracked.Accepted()
	}
	return message.Session{
		Via:        "smtp",
		Protocol:   message.ProtocolSMTP,
		Remote:     s.conn.remote,
		Helo:       s.helo,
		User:       s.user,
		TLS:        s.conn.tlsInfo,
		Transcript: s.conn.transcript.String(),
		Warnings:   warnings,
		Accepted:   accepted,
	}
}
