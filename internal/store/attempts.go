package store

import (
	"encoding/json"

	"github.com/catcher-mail/catcher/internal/message"
)

// Attempts are the deliveries that were refused or broke off.
type Attempts struct{ store *Store }

var attemptsTable = historyTable{name: "attempts", columns: "body", rowBytes: "octet_length(keys) + octet_length(body)"}

// Add records an attempt. It takes a sequence number, so that a cursor tells whether it came before or after.
func (as Attempts) Add(draft message.Attempt) (attempt message.Attempt, err error) {
	recipients := draft.Envelope.Recipients()
	err = as.store.write(0, func(t *tx) error {
		if err := t.takeRoom(0); err != nil {
			return err
		}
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

		if err := t.addAttempt(attempt); err != nil {
			return err
		}
		_, err = t.trimHistory(attemptsTable, &t.attempts)
		return err
	})
	as.store.noteRefusal(err)
	return attempt, err
}

func (t *tx) addAttempt(attempt message.Attempt) error {
	body, err := json.Marshal(attempt)
	if err != nil {
		return err
	}
	keys := historyKeys(attempt.AsSummary())
	t.attempts.rows++
	t.attempts.bytes += int64(len(keys) + len(body))
	return t.exec(`INSERT INTO attempts VALUES (?, ?, ?, ?)`, attempt.Seq, toMillis(attempt.At), keys, string(body))
}

// Find returns attempts, newest first.
func (as Attempts) Find(q HistoryQuery) ([]message.Attempt, error) {
	if !as.anyAfter(q.After) {
		return nil, nil
	}
	attempts, err := queryHistory(as.store.readers, jsonColumn[message.Attempt], attemptsTable, q)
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
