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
	tombstone.Claims = nil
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
