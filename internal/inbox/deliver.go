package inbox

import (
	"context"
	"io"
	"slices"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/store"
)

// Errors of Receive and Commit that get a reply of their own.
var (
	ErrTooLarge = store.ErrTooLarge
	ErrFull     = store.ErrFull
)

// Incoming is a mail that has been read to its end but is not stored yet.
type Incoming struct {
	Head  message.Head
	spool *store.Spool
}

// Close frees the mail's buffers. Call it whether or not the mail was committed.
func (m *Incoming) Close() { m.spool.Close() }

// Deliver is Receive and then Commit, for callers that have nothing to do in between.
func (in *Inbox) Deliver(
	_ context.Context, envelope message.Envelope, session message.Session, content io.Reader,
) (*message.Summary, error) {
	incoming, err := in.Receive(content)
	if err != nil {
		return nil, err
	}
	defer incoming.Close()
	return in.Commit(incoming, envelope, session)
}

// Receive reads content to its end and parses the header. It stores nothing. The caller closes the result.
func (in *Inbox) Receive(content io.Reader) (*Incoming, error) {
	spool, err := in.store.Spool(content, in.options.MaxSize)
	if err != nil {
		return nil, err
	}
	return &Incoming{Head: message.ReadHead(spool.Start()), spool: spool}, nil
}

// Commit stores a received mail, and returns once it is in the database. After an error nothing is stored.
// An envelope with no recipients is filled in from the mail's headers.
func (in *Inbox) Commit(incoming *Incoming, envelope message.Envelope, session message.Session) (*message.Summary, error) {
	head := incoming.Head
	envelope.To = slices.Clone(envelope.To)
	if len(envelope.To) == 0 {
		envelope = head.Envelope(envelope.From)
	}
	if len(envelope.To) > MaxRecipients {
		return nil, refusal.Invalid("too_many_recipients", "The mail has %d recipients; the most is %d.", len(envelope.To), MaxRecipients)
	}
	stored, err := in.store.Add(message.Summary{
		Envelope: envelope, User: session.User, Subject: head.Subject, MessageID: head.MessageID,
		From: head.From, To: head.To, Cc: head.Cc, Bcc: head.Bcc, ReplyTo: head.ReplyTo,
		Runs: match.RunMarkers(envelope.To, session.User, head), Tags: match.Tags(envelope, head),
	}, session, incoming.spool)
	if err != nil {
		return nil, err
	}
	in.totals.accepted.Add(1)
	in.totals.acceptedBytes.Add(stored.Size)
	in.wakeFor(stored)
	return stored, nil
}

func (in *Inbox) wakeFor(m *message.Summary) { in.signals.wake(append(match.Keys(m), topicMail)...) }
