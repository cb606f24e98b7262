package store

import (
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// Retention says when the oldest mail is dropped. A zero limit is off.
type Retention struct {
	MaxMessages int64
	MaxAge      time.Duration
	MaxBytes    int64
}

// orphanAge is how long past MaxAge a run, inbox or receipt outlives its mail.
const orphanAge = 24 * time.Hour

// InboxIdleTime is how long an inbox that has not ended must go unused before retention may delete it.
const InboxIdleTime = time.Hour

// IsSet reports whether any limit is on.
func (r Retention) IsSet() bool { return r != Retention{} }

// logLimit is how far the write-ahead log grows between checkpoints.
func (r Retention) logLimit() int64 {
	const usual, least = 32 << 20, 128 << 10
	if r.MaxBytes == 0 {
		return usual
	}
	return min(usual, max(r.MaxBytes/16, least))
}

// historyLimit is how much is kept of tombstones, and how much of failed attempts.
func (r Retention) historyLimit() historySize {
	const usualRows, leastRows, usualBytes = 10_000, 100, 8 << 20
	if r.MaxBytes == 0 {
		return historySize{rows: usualRows, bytes: usualBytes}
	}
	const sizeLimitPerRow = 16 << 10 // a row keeps its run, inbox and receipts from being pruned
	return historySize{
		rows:  min(usualRows, max(r.MaxBytes/sizeLimitPerRow, leastRows)),
		bytes: min(usualBytes, r.MaxBytes/16),
	}
}

// Retention returns the limits that the store was opened with.
func (s *Store) Retention() Retention { return s.retention }

// enforceRetention runs in each commit that adds mail or indexes it, so that no reader sees a limit passed.
func (t *tx) enforceRetention() error {
	limits := t.store.retention
	if limits.MaxMessages > 0 && t.stored() > limits.MaxMessages {
		if _, err := t.dropOldest(t.stored()-limits.MaxMessages, time.Time{}, "--max-messages"); err != nil {
			return err
		}
	}
	if limits.MaxBytes > 0 {
		return t.dropUntilSize(limits.MaxBytes)
	}
	return nil
}

// dropUntilSize keeps the newest mail even if it is over the limit by itself: its test is about to ask for it.
func (t *tx) dropUntilSize(limit int64) error {
	for total := 0; t.stored() > 1 && total < seqsPerCommit; {
		var pages int64
		err := queryRow(t, `SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count`, nil, &pages)
		if err != nil {
			return err
		}
		size := pages * pageSize
		if size <= limit {
			return nil
		}
		// A quarter of the estimate at a time, since the oldest mails may be larger than the average.
		averageSize := size / t.stored()
		count := (size-limit)/averageSize/4 + 1
		dropped, err := t.dropOldest(min(count, t.stored()-1), time.Time{}, "--max-db-size")
		if err != nil {
			return err
		}
		total += dropped
	}
	return nil
}

// DropOverdue drops one batch of mail that is too old, or over a limit that was lowered. It reports whether more may be.
func (s *Store) DropOverdue() (more bool, err error) {
	if !s.retention.IsSet() {
		return false, nil
	}
	err = s.writeUrgently(0, func(t *tx) error {
		before := t.stored()
		if err := t.enforceRetention(); err != nil {
			return err
		}
		if err := t.dropExpired(); err != nil {
			return err
		}
		more = t.stored() < before
		return nil
	})
	return more, err
}

func (t *tx) dropExpired() error {
	age := t.store.retention.MaxAge
	if age == 0 {
		return nil
	}
	cutoff := message.Now().Add(-age)
	if _, err := t.dropOldest(seqsPerCommit, cutoff, "--max-age"); err != nil {
		return err
	}
	return t.pruneOrphans(cutoff.Add(-orphanAge))
}

// dropOldest deletes up to n of the oldest mails: only those that came before a time, if it is set.
func (t *tx) dropOldest(n int64, before time.Time, flag string) (int, error) {
	seqs, err := queryAll(t, column[int64],
		`SELECT seq FROM (SELECT seq, received_at FROM messages ORDER BY seq LIMIT CAST(?1 AS INTEGER))
		WHERE ?2 = 0 OR received_at < ?2`, min(n, seqsPerCommit), toMillis(before))
	if err != nil || len(seqs) == 0 {
		return 0, err
	}
	deleted, err := t.deleteMessages(seqs, message.Tombstone{By: "retention (" + flag + ")", ByRetention: true}, 0)
	for _, seq := range deleted {
		t.droppedIDs = append(t.droppedIDs, t.store.MessageID(seq))
	}
	return len(deleted), err
}

// pruneOrphans drops the receipts, inboxes and runs from before a time whose mail has all gone. The time trails the
// tombstones, so that a test whose mail was dropped is still told so.
func (t *tx) pruneOrphans(before time.Time) error {
	serial := before.UnixMicro()
	err := t.exec(`DELETE FROM receipts WHERE id < ? AND NOT EXISTS (SELECT 1 FROM messages WHERE seq = receipts.seq)`, serial)
	if err != nil {
		return err
	}
	if err := t.exec(`DELETE FROM run_records WHERE id < ?`, serial); err != nil {
		return err
	}
	// An inbox that has not ended may still be in use, however much mail has passed it by.
	err = t.exec(`DELETE FROM inboxes WHERE id < ?1 AND max(expires_at, ended_at) + quiet < ?2 AND used_at < ?2
		AND (ended_at != 0 OR expires_at != 0 OR used_at < ?3)
		AND NOT EXISTS (SELECT 1 FROM postings WHERE key = 'to:' || address AND seq > created_after)`,
		serial, toMillis(before), toMillis(message.Now().Add(-InboxIdleTime)))
	if err != nil {
		return err
	}
	return t.exec(`DELETE FROM runs WHERE created_at < ?
		AND NOT EXISTS (SELECT 1 FROM postings WHERE key = 'run:' || lower(runs.id))
		AND NOT EXISTS (SELECT 1 FROM receipts WHERE run = runs.id)
		AND NOT EXISTS (SELECT 1 FROM run_records WHERE run = runs.id)
		AND NOT EXISTS (SELECT 1 FROM inboxes WHERE run = runs.id)`, toMillis(before))
}
