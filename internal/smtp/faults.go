package smtp

import (
	"fmt"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/message"
)

// applyRecipientFault applies the fault rule, if any, that matches a recipient.
// It returns nil if the recipient is to be accepted, and otherwise the result for go-smtp.
func (s *session) applyRecipientFault(address string) error {
	action := s.txn.tracked.RecipientFault(address)
	if reason := applyDelayAndDrop(s.conn, action); reason != "" {
		s.txn.envelope.To = append(s.txn.envelope.To, address) // the attempt concerns this recipient too
		return s.dropConnection(reason)
	}
	if action.Reply == 0 {
		return nil
	}
	s.refuse(replyFault(action), address)
	s.txn.tracked.RemoveRecipient(address)
	return s.replyToFault(action)
}

// applyContentFault applies the fault rule, if any, for a run that only the mail's header names.
// It returns nil if the mail is to be stored, and otherwise the result for go-smtp.
func (s *session) applyContentFault(head message.Head) error {
	action := s.txn.tracked.ContentFault(head)
	if reason := applyDelayAndDrop(s.conn, action); reason != "" {
		return s.dropConnection(reason)
	}
	if action.Reply == 0 {
		return nil
	}
	s.refuse(replyFault(action), s.recipients()...)
	s.endTransaction()
	return s.replyToFault(action)
}

// applyDelayAndDrop waits for a fault's delay. It returns why the connection must end, or "" if it goes on.
func applyDelayAndDrop(conn *connection, action fault.Action) (reason string) {
	if !conn.pause(action.Delay) {
		return fmt.Sprintf("the sender hung up while a fault rule (%s) held back the reply", action.ID)
	}
	if action.Drop {
		return dropReason(action)
	}
	return ""
}

// replyToFault returns a fault's refusal for go-smtp to send. It sends a 421 itself, because that reply closes the
// connection (RFC 5321 section 3.8), which go-smtp would not do.
func (s *session) replyToFault(action fault.Action) error {
	refusal := replyFault(action)
	if refusal.code != codeClosing {
		return refusal.err()
	}
	s.conn.writeReply(refusal)
	return s.dropConnection(dropReason(action))
}

// dropConnection aborts the open transaction and ends the connection with no further reply.
func (s *session) dropConnection(reason string) error {
	s.abort(reason)
	s.conn.end()
	return errNoReply
}

func dropReason(action fault.Action) string {
	return fmt.Sprintf("a fault rule (%s) made catcher hang up", action.ID)
}
