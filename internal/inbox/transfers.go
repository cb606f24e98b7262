package inbox

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// transfers are the SMTP transactions that are open now. They die with the process, so they are kept in memory.
type transfers struct {
	mu   sync.Mutex
	open map[*Transfer]struct{}
}

// Transfer is an open SMTP transaction.
type Transfer struct {
	all        *transfers
	began      time.Time
	user       string
	recipients []string
}

// SenderConnected notes that a sender has spoken to us, which a diagnosis of missing mail wants to know.
func (in *Inbox) SenderConnected() { in.lastConnected.Store(time.Now().UnixMilli()) }

// BeginTransfer marks a transaction as open until its End.
func (in *Inbox) BeginTransfer(user string) *Transfer {
	t := &Transfer{all: &in.transfers, began: message.Now(), user: user}
	in.lastConnected.Store(t.began.UnixMilli()) // a pooled connection may be far older
	t.all.mu.Lock()
	defer t.all.mu.Unlock()
	if t.all.open == nil {
		t.all.open = map[*Transfer]struct{}{}
	}
	t.all.open[t] = struct{}{}
	return t
}

// AddRecipient says whom the transaction is for.
func (t *Transfer) AddRecipient(address string) {
	t.all.mu.Lock()
	defer t.all.mu.Unlock()
	t.recipients = append(t.recipients, address)
}

// RemoveRecipient takes back a recipient that was refused after all.
func (t *Transfer) RemoveRecipient(address string) {
	t.all.mu.Lock()
	defer t.all.mu.Unlock()
	if i := slices.Index(t.recipients, address); i >= 0 {
		t.recipients = slices.Delete(t.recipients, i, i+1)
	}
}

// End comes after the mail or the attempt is committed, so that a diagnosis always sees one or the other.
func (t *Transfer) End() {
	t.all.mu.Lock()
	defer t.all.mu.Unlock()
	delete(t.all.open, t)
}

// openSince gives the start of the oldest open transaction for a recipient or, where none is named, a run.
func (in *Inbox) openSince(recipient, run string) (oldest time.Time) {
	in.transfers.mu.Lock()
	open := make([]Transfer, 0, len(in.transfers.open))
	for t := range in.transfers.open {
		open = append(open, Transfer{began: t.began, user: t.user, recipients: slices.Clone(t.recipients)})
	}
	in.transfers.mu.Unlock()

	for _, t := range open {
		concerns := match.IsFor(message.Envelope{To: t.recipients}, recipient)
		if recipient == "" {
			concerns = run != "" && in.inRun(t.recipients, t.user, run)
		}
		if concerns && (oldest.IsZero() || t.began.Before(oldest)) {
			oldest = t.began
		}
	}
	return oldest
}

// inRun reports whether an envelope alone puts its mail in a run.
func (in *Inbox) inRun(recipients []string, user, run string) bool {
	runs := match.RunMarkers(recipients, user, message.Head{})
	for _, recipient := range recipients {
		if box, err := in.store.InboxAt(match.Canonical(recipient)); err == nil && box.Live(time.Now()) {
			runs = append(runs, box.Run)
		}
	}
	return match.HasName(runs, run)
}

// RecordAttempt keeps a transaction, or one recipient of it, that was refused or broke off.
func (in *Inbox) RecordAttempt(_ context.Context, attempt message.Attempt) error {
	for _, run := range match.RunMarkers(attempt.Envelope.To, attempt.Session.User, message.Head{}) {
		attempt.Runs = match.AppendName(attempt.Runs, run)
	}
	if err := in.store.AddAttempt(attempt); err != nil {
		return err
	}
	in.totals.refused.Add(1)
	in.announce(Event{Type: EventAttempt, Attempt: &attempt})
	return nil
}

// Attempts gives the newest refused and broken-off deliveries.
func (in *Inbox) Attempts(limit int) ([]message.Attempt, error) {
	return in.store.Attempts(store.TraceQuery{Span: store.Span{UpTo: in.store.Head()}, Limit: limit})
}
