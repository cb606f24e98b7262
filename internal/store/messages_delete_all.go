package store

import (
	"errors"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// DeleteAll removes all mail in one commit, and returns how much there was. by is as for Delete.
func (ms Messages) DeleteAll(by string) (deleted int64, err error) {
	s := ms.store
	err = s.writeUrgently(0, func(t *tx) error {
		deleted = t.stored()
		if deleted == 0 {
			return nil
		}
		cause := message.Tombstone{By: by, At: message.Now()}
		return t.withoutCache(func() error { return t.deleteAllMessages(cause) })
	})
	if !errors.Is(err, ErrFull) {
		return deleted, err
	}
	// Smaller commits need less room.
	seqs, err := queryAll(s.readers, column[int64], `SELECT seq FROM messages`)
	if err != nil {
		return 0, err
	}
	ids, err := ms.Delete(seqs, by)
	return int64(len(ids)), err
}

// deleteAllMessages is deleteMessages by whole tables, which SQLite empties without reading their rows.
func (t *tx) deleteAllMessages(cause message.Tombstone) error {
	// These come first: a page that the same commit has freed costs more to write than a new one.
	if err := t.addTombstonesOfAll(cause); err != nil {
		return err
	}
	statements := []string{
		`DELETE FROM contents`,
		`DELETE FROM receipts WHERE run IS NULL AND key IS NULL AND id IN (SELECT receipt FROM claims)`,
		`DELETE FROM postings`,
		`INSERT INTO grams (grams) VALUES ('delete-all')`,
	}
	for _, table := range tablesBySeq {
		statements = append(statements, `DELETE FROM `+table)
	}
	for _, statement := range statements {
		if err := t.exec(statement); err != nil {
			return err
		}
	}
	if err := t.pruneFinished(cause.At.Add(-orphanAge)); err != nil {
		return err
	}
	t.trafficMails += t.stored()
	t.missingSeqs = t.head
	t.read = 0
	t.indexed = t.head
	t.mergedUpTo = t.head
	t.unswept = 0
	t.sweptUpTo = 0
	return t.trimTombstones()
}

// pruneFinished drops what nobody can still need from before a time: receipts that were kept for their idempotency key,
// and inboxes that have ended. A live inbox may be another test's, and what a run has is its report.
func (t *tx) pruneFinished(before time.Time) error {
	from, upTo := t.prunedUpTo, before.UnixMicro() // so that what stays is not read again each time
	t.prunedUpTo = upTo
	if err := t.exec(`DELETE FROM receipts WHERE id >= ? AND id < ? AND run IS NULL`, from, upTo); err != nil {
		return err
	}
	return t.exec(`DELETE FROM inboxes WHERE id >= ?1 AND id < ?2 AND run IS NULL
		AND max(expires_at, ended_at) > 0 AND max(expires_at, ended_at) + quiet < ?3`, from, upTo, toMillis(before))
}
