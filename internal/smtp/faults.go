package smtp

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/message"
)

// errFault keeps a mail out of the store. The sender has had its answer, or is gone.
var errFault = errors.New("a fault struck the mail")

// faultRecipient applies any fault to the RCPT in hand, and reports whether the recipient is still to be accepted.
func (c *conn) faultRecipient(address string) bool {
	txn := c.txn
	action := txn.transfer.RecipientFault(address)
	if !c.endure(action, address) {
		return false
	}
	if action.Reply == 0 {
		return true
	}
	r := c.refuse(replyFault(action), address)
	txn.transfer.RemoveRecipient(address)
	c.answerForFault(r, action)
	return false
}

// faultContent applies any fault on a run that only the mail's header names.
func (c *conn) faultContent(head message.Head) error {
	action := c.txn.transfer.ContentFault(head)
	if !c.endure(action) {
		return errFault
	}
	if action.Reply == 0 {
		return nil
	}
	r := c.refuse(replyFault(action), c.recipients()...)
	c.endTransaction()
	c.answerForFault(r, action)
	return errFault
}

func (c *conn) answerForFault(r reply, action fault.Action) {
	c.sayInstead(r.line())
	if r.code == replyStopping.code { // RFC 5321 section 3.8: 421 closes the connection
		c.breakOff(dropReason(action))
	}
}

// endure waits out a fault's delay, hangs up if it says so, and reports whether the connection is still there.
// pending is a recipient that has yet to be accepted.
func (c *conn) endure(action fault.Action, pending ...string) bool {
	switch {
	case !c.pause(action.Delay):
		c.breakOff(fmt.Sprintf("the sender hung up while a fault rule (%s) held back the reply", action.ID), pending...)
	case action.Drop:
		c.breakOff(dropReason(action), pending...)
	default:
		return true
	}
	return false
}

func dropReason(action fault.Action) string {
	return fmt.Sprintf("a fault rule (%s) made catcher hang up", action.ID)
}

func (c *conn) breakOff(reason string, pending ...string) {
	if c.txn != nil {
		c.txn.envelope.To = append(c.txn.envelope.To, pending...)
	}
	c.abandon(reason)
	c.ended = true
}

// pause holds back the next reply, though not the earlier ones, until delay has passed or the server stops. It reports
// false as soon as the sender gives up, which shows only if nothing of its input is left to read.
func (c *conn) pause(delay time.Duration) bool {
	if delay <= 0 {
		return true
	}
	until := time.Now().Add(delay)
	c.wire.flush()
	restore := c.socket.holdDeadline(until)
	_, err := c.wire.in.Peek(1)
	restore()
	if errors.Is(err, os.ErrDeadlineExceeded) {
		c.wire.err = nil
	} else if err != nil {
		return false
	}
	select {
	case <-time.After(time.Until(until)):
	case <-c.ctx.Done():
	}
	return true
}
