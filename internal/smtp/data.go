package smtp

import (
	"errors"
	"io"

	"github.com/catcher-mail/catcher/internal/mail"
)

// Data receives the mail, applies any fault, and commits it.
//
// It reads the content from the connection, not from go-smtp's reader. That one is several times slower, and leaves a
// dot doubled after a bare LF.
func (s *session) Data(io.Reader) error {
	incoming, err := s.server.mails.Receive(s.txn.content)
	if err != nil {
		return s.onContentError(err)
	}
	defer incoming.Close()

	if err := s.applyContentFault(incoming.Head); err != nil {
		return err
	}

	// RFC 5321 section 6.1: after 250 the mail is our responsibility, so commit before replying.
	stored, err := s.server.mails.Commit(incoming, s.txn.envelope, s.snapshot())
	if err != nil {
		return s.onContentError(err)
	}
	s.lastRefusal = nil
	s.endTransaction()
	return replyQueued(stored.ID).err() // go-smtp has no other way to put the ID into its 250
}

// onContentError ends a transaction whose mail could not be read or stored, and returns the result for go-smtp.
func (s *session) onContentError(err error) error {
	content := s.txn.content
	switch {
	case errors.Is(content.err, errInterrupted):
		s.abort("the sender sent another command " + s.txn.progress())
		return errNoReply
	case errors.Is(content.err, errBadBdat):
		s.refuseAndClose(replyBadBdat)
		return errNoReply
	case content.err != nil && !errors.Is(content.err, io.EOF):
		s.onReadError(content.err)
		return errNoReply
	}

	refusal := s.server.storageRefusal(err, s.conn.remote)
	if !content.drain() {
		s.refuseAndClose(refusal)
		return errNoReply
	}
	s.refuse(refusal, s.recipients()...)
	s.endTransaction()
	return refusal.err()
}

// storageRefusal returns the reply to an error of Receive or Commit, and logs those that the sender did not cause.
func (s *Server) storageRefusal(err error, remote string) *reply {
	if errors.Is(err, mail.ErrTooLarge) {
		return replyTooLarge(s.maxSize)
	}
	s.log.Error("mail not stored", "remote", remote, "error", err)
	if errors.Is(err, mail.ErrFull) {
		return replyFull
	}
	return replyStoreFailed
}
