package store

import (
	"context"
	"errors"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// Retention says when the oldest mail is dropped. A zero limit is off.
type Retention struct {
	MaxMessages int64
	MaxAge      time.Duration
	MaxBytes    int64
}

// logBytes is how far the write-ahead log grows between checkpoints.
func (r Retention) logBytes() int64 { return r.share(32<<20, 16, 128<<10) }

// traces is how many deleted mails, and how many failed attempts, are remembered.
func (r Retention) traces() int { return int(r.share(10_000, 16<<10, 100)) }

// share scales something down to fit a small database.
func (r Retention) share(usual, divisor, least int64) int64 {
	if r.MaxBytes == 0 {
		return usual
	}
	return min(usual, max(r.MaxBytes/divisor, least))
}

// OnDrop sets who is told of the mail that retention drops. It runs on the writer, so it must not block.
func (s *Store) OnDrop(tell func(ids []string)) { s.onDrop.Store(&tell) }

// enforceRetention runs in each commit that adds mail or indexes it, so that no reader sees a limit passed.
func (t *tx) enforceRetention() error {
	limits := t.store.retention
	if excess := t.stored() - limits.MaxMessages; limits.MaxMessages > 0 && excess > 0 {
		if _, err := t.dropOldest(min(excess, deleteBatch), time.Time{}, "--max-messages"); err != nil {
			return err
		}
	}
	// The newest mail stays even if it is over the limit by itself: its test is about to ask for it.
	for dropped := int64(0); limits.MaxBytes > 0 && t.stored() > 1 && dropped < deleteBatch && t.err == nil; {
		var pages int64
		err := queryRow(t, `SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count`, nil, &pages)
		excess := pages*pageSize - limits.MaxBytes
		if err != nil || excess <= 0 {
			return err
		}
		average := pages * pageSize / t.stored()
		n, err := t.dropOldest(min(excess/average/4+1, t.stored()-1, deleteBatch), time.Time{}, "--max-db-size")
		if dropped += n; err != nil {
			return err
		}
	}
	return nil
}

// dropOverdue drops what is too old, or over a limit that was lowered, a batch to each commit.
func (s *Store) dropOverdue(ctx context.Context) (err error) {
	for more := s.retention != (Retention{}); more && err == nil && ctx.Err() == nil; {
		err = s.write(0, func(t *tx) error {
			before := t.stored()
			err := t.enforceRetention()
			if age := s.retention.MaxAge; age > 0 {
				_, failed := t.dropOldest(deleteBatch, message.Now().Add(-age), "--max-age")
				err = errors.Join(err, failed)
				t.forget(message.Now().Add(-age - 24*time.Hour))
			}
			more = t.stored() < before
			return err
		})
	}
	return err
}

// dropOldest deletes up to n of the oldest mails: only those that came before a time, if it is set.
func (t *tx) dropOldest(n int64, before time.Time, flag string) (int64, error) {
	seqs, err := queryAll(t, column[int64], `SELECT seq FROM (SELECT seq, received_at FROM messages ORDER BY seq LIMIT CAST(?1 AS INTEGER))
		WHERE ?2 = 0 OR received_at < ?2`, n, millis(before))
	if err != nil || len(seqs) == 0 {
		return 0, err
	}
	ids, err := t.deleteMail(seqs, "retention ("+flag+")", true)
	t.onCommit(func() {
		if tell := t.store.onDrop.Load(); tell != nil {
			(*tell)(ids)
		}
	})
	return int64(len(ids)), err
}

// forget drops the receipts, inboxes and runs from before a time whose mail has all gone. Under retention it trails
// the record of deletions, so that a test whose mail was dropped is still told so.
func (t *tx) forget(before time.Time) {
	t.exec(`DELETE FROM receipts WHERE id < ? AND NOT EXISTS (SELECT 1 FROM messages WHERE seq = receipts.seq)`, before.UnixMicro())
	t.exec(`DELETE FROM inboxes WHERE id < ?1 AND expires_at < ?2 AND CAST(substr(triggers, -13) AS INTEGER) < ?2
		AND NOT EXISTS (SELECT 1 FROM postings WHERE key = 'to:' || address AND seq > created_after)`, before.UnixMicro(), millis(before))
	t.exec(`DELETE FROM runs WHERE created_at < ? AND NOT EXISTS (SELECT 1 FROM postings WHERE key = 'run:' || lower(runs.id))
		AND NOT EXISTS (SELECT 1 FROM receipts WHERE run = runs.id) AND NOT EXISTS (SELECT 1 FROM inboxes WHERE run = runs.id)`, millis(before))
}
