package mail

import (
	"errors"
	"io"
	"net/http"
	"slices"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/wake"
)

// The errors of Receive and Commit that a sender is told apart.
var (
	ErrTooLarge = store.ErrTooLarge
	ErrFull     = store.ErrFull
)

// Incoming is a mail that has been received but not committed.
type Incoming struct {
	Head  message.Head
	spool *store.Spool
}

// Close releases the mail's bytes, whether or not it was committed.
func (in *Incoming) Close() { in.spool.Close() }

// Receive reads content to its end, and reads its header. Nothing is stored until Commit, so the caller can apply
// faults between the two. The caller closes the result.
func (s *Service) Receive(content io.Reader) (*Incoming, error) {
	spool, err := s.db.Spool(content, s.maxSize)
	_, requestTooLarge := errors.AsType[*http.MaxBytesError](err)
	if errors.Is(err, ErrTooLarge) || requestTooLarge {
		return nil, problem.TooLarge("too_large", "The mail is over the limit of %d bytes; raise --max-size.", s.maxSize).
			CausedBy(ErrTooLarge)
	}
	if err != nil {
		return nil, err
	}
	start, err := spool.Start()
	if err != nil {
		spool.Close()
		return nil, err
	}
	return &Incoming{Head: message.ReadHead(start), spool: spool}, nil
}

// Commit stores a received mail and wakes those who wait for it. After an error nothing is stored. An envelope with
// no recipients is filled in from the mail's header.
func (s *Service) Commit(incoming *Incoming, envelope message.Envelope, session message.Session) (*message.Summary, error) {
	head := incoming.Head
	envelope.To = slices.Clone(envelope.To)
	if len(envelope.To) == 0 {
		envelope = head.Envelope(envelope.From)
	}
	if len(envelope.To) > MaxRecipients {
		return nil, problem.Invalid("too_many_recipients",
			"The mail has %d recipients; the most is %d.", len(envelope.To), MaxRecipients)
	}
	draft := message.Summary{
		Envelope:  envelope,
		User:      session.User,
		Subject:   head.Subject,
		MessageID: head.MessageID,
		From:      head.From,
		To:        head.To,
		Cc:        head.Cc,
		Bcc:       head.Bcc,
		ReplyTo:   head.ReplyTo,
		Runs:      match.RunMarkers(envelope.To, session.User, head),
		Tags:      match.Tags(envelope, head, s.plusTags),
	}
	stored, err := s.db.Messages.Add(draft, session, incoming.spool)
	if err != nil {
		return nil, err
	}
	s.accepted.Add(1)
	s.acceptedBytes.Add(stored.Size)
	s.WakeFor(stored)
	return stored, nil
}

// Deliver is Receive and Commit in a row, for a caller with no fault to apply between the two.
func (s *Service) Deliver(envelope message.Envelope, session message.Session, content io.Reader) (*message.Summary, error) {
	incoming, err := s.Receive(content)
	if err != nil {
		return nil, err
	}
	defer incoming.Close()
	return s.Commit(incoming, envelope, session)
}

// WakeFor wakes all who may be waiting for this mail.
func (s *Service) WakeFor(m *message.Summary) {
	s.hub.Wake(append(m.PostingKeys(), wake.TopicMail)...)
}

// RecordAttempt keeps a delivery, or one recipient of it, that was refused or broke off.
func (s *Service) RecordAttempt(attempt message.Attempt) error {
	for _, run := range match.RunMarkers(attempt.Envelope.To, attempt.Session.User, message.Head{}) {
		attempt.Runs = message.AppendName(attempt.Runs, run)
	}
	attempt, err := s.db.Attempts.Add(attempt)
	if err != nil {
		return err
	}
	s.WakeFor(attempt.AsSummary()) // an expectation of no mail fails at once
	s.refused.Add(1)
	s.events.Announce(event.Event{Type: event.Attempt, Attempt: &attempt})
	return nil
}

// Attempts returns the newest deliveries that were refused or broke off.
func (s *Service) Attempts(limit int) ([]message.Attempt, error) {
	return s.AttemptsBefore(0, limit)
}

// AttemptsBefore is Attempts for those with a sequence number below seq. A seq of 0 is no bound.
func (s *Service) AttemptsBefore(seq int64, limit int) ([]message.Attempt, error) {
	span := store.Span{UpTo: s.db.Head()}
	if seq > 0 {
		span.UpTo = min(span.UpTo, seq-1)
	}
	return s.db.Attempts.Find(store.HistoryQuery{Span: span, Limit: limit})
}
