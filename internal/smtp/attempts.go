package smtp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/catcher-mail/catcher/internal/message"
)

// refuse records that r is about to go out, so that a test which waits for these recipients can be told why.
func (c *conn) refuse(r reply, to ...string) reply {
	c.refusal = &r
	c.record(r.code, r.line(), to)
	return r
}

// record stores an attempt. With a code, reason is a reply that the transcript does not have yet.
func (c *conn) record(code int, reason string, to []string) {
	attempt := message.Attempt{Envelope: message.Envelope{To: to}, Session: c.describe(), Code: code, Reason: reason}
	attempt.Session.Transcript = c.transcript.String()
	if code != 0 {
		attempt.Session.Transcript += "S: " + reason + "\n"
	}
	if c.txn != nil {
		attempt.Envelope.From, attempt.Runs = c.txn.envelope.From, c.txn.transfer.Runs()
	} else if c.command.verb == "MAIL" {
		attempt.Envelope.From = c.path.address
	}
	if err := c.server.box.RecordAttempt(context.WithoutCancel(c.ctx), attempt); err != nil {
		c.server.log.Warn("SMTP attempt not recorded", "remote", c.session.Remote, "error", err)
	}
}

// describe returns the session as it stands, but for its transcript.
func (c *conn) describe() message.Session {
	session := c.session
	session.Warnings = slices.Clone(c.warnings)
	if c.txn != nil {
		session.Warnings = append(session.Warnings, c.txn.warnings...)
	}
	return session
}

// abandon ends the open transaction, if there is one, without a mail.
func (c *conn) abandon(reason string) {
	defer c.endTransaction()
	if to := c.recipients(); len(to) > 0 {
		c.record(0, reason, to)
	}
}

// interrupt abandons the open transaction for a command that resets it.
func (c *conn) interrupt(cmd command) {
	c.refusal = nil
	if c.txn != nil {
		c.abandon(fmt.Sprintf("the sender sent %s %s", cmd.verb, c.txn.stage()))
	}
}

// lose ends a connection that can no longer be read.
func (c *conn) lose(err error) {
	cause, farewell := "the sender hung up", ""
	switch {
	case errors.Is(err, errLineTooLong):
		c.hangUp(replyLineTooLong)
		return
	case !errors.Is(err, os.ErrDeadlineExceeded):
	case c.ctx.Err() != nil:
		cause, farewell = "catcher shut down", replyStopping.line()
	default:
		cause, farewell = fmt.Sprintf("the sender was silent for %s", c.server.opts.IdleTimeout), replyIdle.line()
	}
	if farewell != "" {
		c.say(farewell)
	}
	if c.txn != nil {
		c.abandon(cause + " " + c.txn.stage())
	}
	c.ended = true
}

// hangUp refuses a sender whose further bytes cannot be told from commands.
func (c *conn) hangUp(r reply) {
	c.say(c.refuse(r, c.recipients()...).line())
	c.endTransaction()
	c.wire.flush()
	c.socket.linger()
	c.ended = true
}
