package handoff

import (
	"context"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
	"github.com/catcher-mail/catcher/internal/window"
)

// maxAttempts is how many failed attempts a diagnosis or an expectation reads.
const maxAttempts = 50

// tombstonesIn returns the deleted mail after a sequence number that met the window or may have, newest first.
func tombstonesIn(db *store.Store, w window.Window, after int64, limit int) (found []verdict.DeletedMail, err error) {
	q := w.History(limit)
	q.After = max(q.After, after)
	all, err := db.Tombstones.Find(q)
	term := w.Term()
	for _, gone := range all {
		answer, _ := term.Evaluate(&match.Mail{Summary: &gone.Summary})
		if answer != match.No {
			found = append(found, verdict.DeletedMail{Tombstone: gone, Unsure: answer == match.Maybe})
		}
	}
	return found, err
}

// countForgotten counts the mail after a sequence number that may have been in the window, and has left no tombstone.
func countForgotten(db *store.Store, w window.Window, after int64) (int64, error) {
	// The window's own span will not do: for since, it starts at the first mail that is still stored.
	span := store.Span{After: max(w.Cursor, after), UpTo: w.Span.UpTo}
	if w.Run == "" {
		return db.Tombstones.CountMissing(span, w.Since)
	}
	// A run's first mail creates the run, so none is older than it.
	run, err := db.Runs.Get(w.Run)
	if store.IgnoreNotFound(err) != nil {
		return 0, err
	}
	if err != nil && !db.Retention().IsSet() {
		return 0, nil // only retention removes a run that nobody has deleted
	}
	since := w.Since
	if run.CreatedAt.After(since) {
		since = run.CreatedAt
	}
	return db.Tombstones.CountMissing(span, since)
}

// failedDeliveries returns the attempts for the window's recipient or run, or else for anyone, that were refused or
// broke off and were not sent again with success. The newest comes first.
func failedDeliveries(ctx context.Context, deps Dependencies, w window.Window) (failed []message.Attempt, err error) {
	attempts, err := deps.DB.Attempts.Find(w.History(maxAttempts))
	if err != nil {
		return nil, err
	}
	for _, attempt := range attempts {
		if w.Inbox != nil && attempt.Leases.OwnedByOther(w.Inbox.Address, int64(w.Inbox.ID)) {
			continue
		}
		if len(attempt.Envelope.To) == 0 && w.Run == "" {
			continue
		}
		retried, err := wasRetried(ctx, deps, attempt, w)
		if err != nil {
			return nil, err
		}
		if !retried {
			failed = append(failed, attempt)
		}
	}
	return failed, nil
}

// wasRetried reports whether a temporary failure was followed by a mail from the same sender to the same recipient.
func wasRetried(ctx context.Context, deps Dependencies, attempt message.Attempt, w window.Window) (bool, error) {
	if !attempt.Temporary() || len(attempt.Envelope.To) == 0 {
		return false, nil
	}
	recipient := message.CanonicalAddress(attempt.Envelope.To[0])
	if attempt.Envelope.IsFor(w.Recipient()) {
		recipient = w.Recipient()
	}
	sameSender := match.Is("from the same sender", func(m *match.Mail) bool { return m.Envelope.From == attempt.Envelope.From })
	later := window.Window{
		Terms:  []match.Term{match.To(recipient), sameSender},
		Cursor: attempt.Seq,
		Span:   store.Span{After: attempt.Seq, UpTo: w.Span.UpTo},
	}
	stored, err := deps.Searcher.Summaries(ctx, search.Query{Span: later.Span, Term: later.Term(), Limit: 1})
	if err != nil || len(stored) > 0 {
		return len(stored) > 0, err
	}
	deleted, err := tombstonesIn(deps.DB, later, 0, evidenceTombstones)
	return len(deleted) > 0, err
}
