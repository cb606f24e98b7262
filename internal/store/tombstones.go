package store

import (
	"github.com/catcher-mail/catcher/internal/message"
)

// Tombstones are what is remembered of deleted mail.
type Tombstones struct{ store *Store }

// Find returns tombstones, newest first.
func (ts Tombstones) Find(q HistoryQuery) ([]message.Tombstone, error) {
	return queryHistory[message.Tombstone](ts.store.readers, "tombstones", q)
}

func (t *tx) addTombstone(tombstone message.Tombstone) error {
	tombstone.Preview = nil // nothing of the body stays
	if err := t.addHistory("tombstones", &tombstone.Summary, tombstone); err != nil {
		return err
	}
	left, droppedUpTo, err := t.trimHistory("tombstones", t.tombstones+1)
	if err != nil {
		return err
	}
	t.tombstones = left
	if droppedUpTo.IsZero() || !t.store.retention.isSet() {
		return nil
	}
	return t.pruneOrphans(droppedUpTo)
}

// CountMissing counts the mail in a span that was deleted and has no tombstone left.
func (ts Tombstones) CountMissing(span Span) (missing int64, err error) {
	now := ts.store.state.Load()
	if span.IsEmpty() || now.missingSeqs == int64(now.attempts+now.tombstones) {
		return 0, nil
	}
	err = queryRow(ts.store.readers, `SELECT ?2 - ?1
		- (SELECT count(*) FROM messages WHERE seq > ?1 AND seq <= ?2)
		- (SELECT count(*) FROM attempts WHERE seq > ?1 AND seq <= ?2)
		- (SELECT count(*) FROM tombstones WHERE seq > ?1 AND seq <= ?2)`, []any{span.After, span.UpTo}, &missing)
	return missing, err
}
