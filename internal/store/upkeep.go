package store

import (
	"context"
	"errors"
	"time"
)

const (
	// Upkeep steps aside while more than busyBytes arrive within one pause. Each mail counts mailCost on top of its size.
	upkeepPause = 50 * time.Millisecond
	mailCost    = 32 << 10
	busyBytes   = 20 * mailCost

	pageSize    = 4096
	vacuumPages = 2048 // given back in one commit
)

// upkeep does what can wait: indexing, dropping old mail, and giving free space back. It sleeps until there is a commit.
func (s *Store) upkeep(ctx context.Context) {
	var expiry <-chan time.Time
	if age := s.retention.MaxAge; age > 0 {
		expiry = time.Tick(min(max(age/10, upkeepPause), time.Minute))
	}
	for overdue := s.retention != (Retention{}); ; {
		written := s.writer.written.Load()
		select {
		case <-time.After(upkeepPause):
		case <-ctx.Done():
			return
		}
		more, err := true, error(nil)
		for more && err == nil && (overdue || s.writer.written.Load()-written < busyBytes) {
			if overdue {
				overdue, err = s.dropOverdue()
			} else {
				more, err = s.tidy(ctx)
			}
		}
		if err != nil && ctx.Err() == nil && !errors.Is(err, ErrFull) {
			s.log.Error("database upkeep failed", "error", err)
		}
		if more && err == nil {
			continue
		}
		if err != nil {
			// A failed write counts as a commit, which must not set off the next try at once.
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
			}
		}
		select {
		case <-s.changed:
		case <-expiry:
			overdue = true
		case <-ctx.Done():
			return
		}
	}
}

// tidy does one short step, and reports whether there may be more to do.
func (s *Store) tidy(ctx context.Context) (more bool, err error) {
	if now := s.state.Load(); now.indexed < now.head {
		return true, s.catchUp(ctx, min(now.head, blockOf(now.indexed+2*indexBatchMails).UpTo))
	}
	var free int64
	if err := queryRow(s.readers, `PRAGMA freelist_count`, nil, &free); err != nil || free < 64 {
		return false, err
	}
	err = s.write(0, func(t *tx) error {
		t.exec(`PRAGMA incremental_vacuum(2048)`)
		if free <= vacuumPages {
			// The file shrinks only at a checkpoint. One that readers block can wait for the next.
			t.onCommit(func() { _ = t.script(`PRAGMA wal_checkpoint(TRUNCATE)`) })
		}
		return nil
	})
	return true, err
}
