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
	in         *Inbox
	began      time.Time
	user       string
	recipients []string
	runs       []string // named by the header; known only while there are faults
	stall      match.Stall

	// Only the transaction's own goroutine uses these.
	struck  []*FaultRule
	refused []string
}

// SenderConnected notes that a sender has spoken to us, which a diagnosis of missing mail wants to know.
func (in *Inbox) SenderConnected() { in.lastConnected.Store(time.Now().UnixMilli()) }

// BeginTransfer marks a transaction as open until its End.
func (in *Inbox) BeginTransfer(user string) *Transfer {
	t := &Transfer{in: in, began: message.Now(), user: user}
	in.lastConnected.Store(t.began.UnixMilli()) // a pooled connection may be far older
	t.in.transfers.mu.Lock()
	defer t.in.transfers.mu.Unlock()
	if t.in.transfers.open == nil {
		t.in.transfers.open = map[*Transfer]struct{}{}
	}
	t.in.transfers.open[t] = struct{}{}
	return t
}

// AddRecipient says whom the transaction is for.
func (t *Transfer) AddRecipient(address string) {
	t.in.transfers.mu.Lock()
	defer t.in.transfers.mu.Unlock()
	t.recipients = append(t.recipients, address)
}

// RemoveRecipient takes back a recipient that was refused after all.
func (t *Transfer) RemoveRecipient(address string) {
	t.in.transfers.mu.Lock()
	defer t.in.transfers.mu.Unlock()
	if i := slices.Index(t.recipients, address); i >= 0 {
		t.recipients = slices.Delete(t.recipients, i, i+1)
	}
}

// End comes after the mail or the attempt is committed, so that a diagnosis always sees one or the other.
func (t *Transfer) End() {
	t.in.transfers.mu.Lock()
	defer t.in.transfers.mu.Unlock()
	delete(t.in.transfers.open, t)
}

// openTransfer finds an open transaction for a recipient or, where none is named, a run: one that a fault is delaying,
// or else the oldest.
func (in *Inbox) openTransfer(recipient, run string) (found match.OpenTransfer) {
	in.transfers.mu.Lock()
	open := make([]Transfer, 0, len(in.transfers.open))
	for t := range in.transfers.open {
		open = append(open, Transfer{began: t.began, user: t.user, recipients: slices.Clone(t.recipients), runs: t.runs, stall: t.stall})
	}
	in.transfers.mu.Unlock()

	for _, t := range open {
		concerns := match.IsFor(message.Envelope{To: t.recipients}, recipient)
		if recipient == "" {
			concerns = run != "" && (match.HasName(t.runs, run) || match.HasName(in.envelopeRuns(t.recipients, t.user), run))
		}
		if concerns && time.Now().Before(t.stall.Until) {
			return match.OpenTransfer{Since: t.began, Stall: t.stall}
		} else if concerns && (found.Since.IsZero() || t.began.Before(found.Since)) {
			found.Since = t.began
		}
	}
	return found
}

// envelopeRuns gives the runs that an envelope alone puts its mail in.
func (in *Inbox) envelopeRuns(recipients []string, user string) []string {
	runs := match.RunMarkers(recipients, user, message.Head{})
	for _, recipient := range recipients {
		if box, err := in.store.InboxAt(match.Canonical(recipient)); err == nil && box.Live(time.Now()) {
			runs = append(runs, box.Run)
		}
	}
	return runs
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
