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

// The errors of Deliver that a sender is told apart.
var (
	ErrTooLarge = store.ErrTooLarge
	ErrFull     = store.ErrFull
)

// Deliver is the one way in. It reads content to its end, and returns once the mail is committed; after any error
// nothing is stored. An envelope with no recipients is filled in from the mail's headers.
func (in *Inbox) Deliver(_ context.Context, envelope message.Envelope, session message.Session, content io.Reader) (*message.Summary, error) {
	spool, err := in.store.Spool(content, in.options.MaxSize)
	if err != nil {
		return nil, err
	}
	defer spool.Close()
	if live, ok := content.(interface{ Transcript() string }); ok {
		session.Transcript = live.Transcript() // an SMTP conversation goes on while its content is read
	}

	head := message.ReadHead(spool.Start())
	if gate, ok := content.(interface{ Admit(message.Head) error }); ok { // SMTP has faults that depend on the header
		if err := gate.Admit(head); err != nil {
			return nil, err
		}
	}
	if envelope.To = slices.Clone(envelope.To); len(envelope.To) == 0 {
		envelope = head.Envelope(envelope.From)
	}
	if len(envelope.To) > MaxRecipients {
		return nil, refusal.Invalid("too_many_recipients", "The mail has %d recipients; the most is %d.", len(envelope.To), MaxRecipients)
	}
	stored, err := in.store.Add(message.Summary{
		Envelope: envelope, User: session.User, Subject: head.Subject, MessageID: head.MessageID,
		From: head.From, To: head.To, Cc: head.Cc, Bcc: head.Bcc, ReplyTo: head.ReplyTo,
		Runs: match.RunMarkers(envelope.To, session.User, head), Tags: match.Tags(envelope, head),
	}, session, spool)
	if err != nil {
		return nil, err
	}
	in.totals.accepted.Add(1)
	in.totals.acceptedBytes.Add(stored.Size)
	in.wakeFor(stored)
	return stored, nil
}

func (in *Inbox) wakeFor(m *message.Summary) { in.signals.wake(append(match.Keys(m), topicMail)...) }
