package smtp

import (
	"context"
	"errors"
	"io"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/message"
)

// maxDrain is how much refused content we read past, to answer at its end, before we hang up instead.
const maxDrain = 256 << 20

// content is a mail's bytes as they arrive, by DATA or by BDAT.
type content struct {
	source     io.Reader
	chunks     *chunkReader // the source, under BDAT
	end        string       // what will mark the end
	transcript *transcript
	admit      func(message.Head) error
	size       int64
	err        error // from the source, and final
}

func (b *content) Read(p []byte) (n int, err error) {
	if b.err == nil {
		n, b.err = b.source.Read(p)
		b.size += int64(n)
		if b.err != nil && b.chunks == nil {
			b.transcript.content(b.size)
		}
	}
	return n, b.err
}

// Transcript lets the inbox store the conversation as it stands once the content has been read.
func (b *content) Transcript() string { return b.transcript.String() }

// Admit lets a fault stop the mail once the inbox has read its header.
func (b *content) Admit(head message.Head) error { return b.admit(head) }

// unanswered is the rest of what the sender will send before it reads our reply.
func (b *content) unanswered() io.Reader {
	if b.chunks != nil {
		return &b.chunks.chunk
	}
	return b
}

func (c *conn) onData(cmd command) {
	c.transcript.client(cmd.line)
	if len(c.recipients()) == 0 {
		c.refuseEarlyContent()
		return
	}
	c.txn.content = &content{source: newDotReader(c.wire.in), end: "CRLF.CRLF", transcript: &c.transcript}
	c.hand("DATA\r\n")
}

// refuseEarlyContent answers DATA or BDAT for a mail that has no recipient.
func (c *conn) refuseEarlyContent() {
	if c.refusal == nil {
		c.refuse(replyNeedRcpt)
	}
	c.say(c.refusal.line()) // the cause, and of its class: a sender must not give up over a temporary one
}

// Data stores the mail. It reads around go-smtp's reader, which goes byte by byte, and leaves that an empty mail.
func (c *conn) Data(io.Reader) error {
	c.hand(".\r\n")
	body := c.txn.content
	body.admit = c.faultContent
	// RFC 5321 section 6.1: after 250 the mail is our responsibility, and Deliver returns once it is committed.
	stored, err := c.server.box.Deliver(context.WithoutCancel(c.ctx), c.txn.envelope, c.describe(), body)
	switch {
	case err == nil:
		c.refusal = nil
		c.endTransaction()
		return replyQueued(stored.ID).err()
	case errors.Is(err, errFault): // answered already
	case errors.Is(body.err, errInterrupted):
		c.abandon("the sender sent another command " + c.txn.stage())
		c.muted++ // every chunk has had its reply
	case errors.Is(body.err, errBadBdat):
		c.hangUp(replyBadBdat)
	case body.err != nil && !errors.Is(body.err, io.EOF):
		c.lose(body.err)
	default:
		return c.refuseContent(c.replyToFailure(err), body)
	}
	return nil
}

func (c *conn) refuseContent(r reply, body *content) error {
	if !drain(body.unanswered()) {
		c.hangUp(r)
		return nil
	}
	c.refuse(r, c.recipients()...)
	c.endTransaction()
	return r.err()
}

// drain discards refused content, so that it is not run as commands, and reports whether it reached the end.
func drain(r io.Reader) bool {
	_, err := io.CopyN(io.Discard, r, maxDrain)
	return errors.Is(err, io.EOF)
}

func (c *conn) replyToFailure(err error) reply {
	if errors.Is(err, inbox.ErrTooLarge) {
		return replyTooLarge(c.server.box.MaxSize())
	}
	c.server.log.Error("mail not stored", "remote", c.session.Remote, "error", err)
	if errors.Is(err, inbox.ErrFull) {
		return replyFull
	}
	return replyStoreFailed
}
