package store

import (
	"github.com/catcher-mail/catcher/internal/message"
)

// Attempts are the deliveries that were refused or broke off.
type Attempts struct{ store *Store }

// Add records an attempt. It takes a sequence number, so that a cursor tells whether it came before or after.
func (as Attempts) Add(draft message.Attempt) (attempt message.Attempt, err error) {
	recipients := draft.Envelope.Recipients()
	err = as.store.write(0, func(t *tx) error {
		owners, err := t.ownersOf(recipients, draft.Runs, draft.Session.Accepted)
		if err != nil {
			return err
		}
		t.head++
		t.missingSeqs++
		t.lastAttempt = t.head
		attempt = draft
		attempt.Seq = t.head
		attempt.At = message.Now()
		attempt.Runs = owners.runs
		attempt.Leases = owners.leases

		if err := t.addHistory("attempts", attempt.AsSummary(), attempt); err != nil {
			return err
		}
		t.attempts, _, err = t.trimHistory("attempts", t.attempts+1)
		return err
	})
	return attempt, err
}

// Find returns attempts, newest first.
func (as Attempts) Find(q HistoryQuery) ([]message.Attempt, error) {
	if !as.anyAfter(q.After) {
		return nil, nil
	}
	attempts, err := queryHistory[message.Attempt](as.store.readers, "attempts", q)
	for i := range attempts {
		attempts[i].Session.FillProtocol()
	}
	return attempts, err
}

func (as Attempts) count(span Span) (count int64, err error) {
	if !as.anyAfter(span.After) {
		return 0, nil
	}
	err = queryRow(as.store.readers, `SELECT count(*) FROM attempts WHERE seq > ? AND seq <= ?`,
		[]any{span.After, span.UpTo}, &count)
	return count, err
}

func (as Attempts) anyAfter(seq int64) bool { return as.store.state.Load().lastAttempt > seq }
