package smtp

import (
	"errors"
	"fmt"
	"os"

	"github.com/catcher-mail/catcher/internal/message"
)

// An attempt is a delivery that was refused or broke off. It is recorded so that a test which waits for that mail can
// be told why none came.

// refuse records a refusal for the given recipients. The caller sends the reply.
func (s *session) refuse(r *reply, to ...string) {
	s.lastRefusal = r
	s.record(r.code, r.line(), message.Envelope{To: to})
}

// refuseSender records a refusal of MAIL. The caller sends the reply.
func (s *session) refuseSender(r *reply, from string) {
	s.lastRefusal = r
	s.record(r.code, r.line(), message.Envelope{From: from})
}

// refuseAndClose records and sends a refusal to a sender whose further bytes cannot be told from commands.
func (s *session) refuseAndClose(r *reply) {
	s.refuse(r, s.recipients()...)
	s.conn.writeReply(r)
	s.endTransaction()
	s.conn.endAfterLinger()
}

// abort ends the open transaction, if there is one, without a mail.
func (s *session) abort(reason string) {
	defer s.endTransaction()
	to := s.recipients()
	if len(to) > 0 {
		s.record(noReply, reason, message.Envelope{To: to})
	}
}

// resetBy aborts the open transaction for a command that resets it, such as RSET or EHLO.
func (s *session) resetBy(verb string) {
	s.lastRefusal = nil
	if s.txn != nil {
		s.abort(fmt.Sprintf("the sender sent %s %s", verb, s.txn.progress()))
	}
}

// onReadError ends a connection that can no longer be read.
func (s *session) onReadError(err error) {
	if errors.Is(err, errLineTooLong) {
		s.refuseAndClose(replyLineTooLong)
		return
	}
	var cause string
	switch {
	case !errors.Is(err, os.ErrDeadlineExceeded):
		cause = "the sender hung up"
		s.recordEarlyHangUp()
	case s.conn.serverStopping():
		cause = "catcher shut down"
		s.conn.writeReply(replyStopping)
	default:
		cause = fmt.Sprintf("the sender was silent for %s", s.server.opts.IdleTimeout)
		s.conn.writeReply(replyIdle)
	}
	if s.txn != nil {
		s.abort(cause + " " + s.txn.progress())
	}
	s.conn.end()
}

// noReply is the code of an attempt that broke off, and so has no reply to quote.
const noReply = 0

// record stores an attempt. Unless code is noReply, reason is a reply that is about to be sent.
// The open transaction, if there is one, supplies the envelope's sender.
func (s *session) record(code int, reason string, envelope message.Envelope) {
	s.opening.explained = true
	attempt := message.Attempt{Envelope: envelope, Session: s.snapshot(), Code: code, Reason: reason}
	if code != noReply {
		attempt.Session.Transcript += serverPrefix + reason + "\n"
	}
	if s.txn != nil {
		attempt.Envelope.From = s.txn.envelope.From
		attempt.Runs = s.txn.tracked.Runs()
	}
	if err := s.server.mails.RecordAttempt(attempt); err != nil {
		s.server.log.Warn("SMTP attempt not recorded", "remote", s.conn.remote, "error", err)
	}
}
