package store

import (
	"context"
	"errors"
	"os"
	"time"
)

const (
	// Upkeep steps aside while more than busyBytes arrive within one pause. Each mail counts mailCost on top of its size.
	upkeepPause = 100 * time.Millisecond
	mailCost    = 32 << 10
	busyBytes   = 40 * mailCost

	// upkeepMails is less than a search indexes at once: new mail waits for the commit, and here nobody is in a hurry.
	upkeepMails = 256

	pageSize = 4096
)

// upkeep does what can wait: indexing, sweeping the index, and giving free space back. It sleeps until there is a commit.
func (s *Store) upkeep(ctx context.Context) {
	if now := s.state.Load(); now.indexed < now.head {
		signal(s.changed)
	}
	for pause := upkeepPause; ; {
		select {
		case <-s.changed:
		case <-ctx.Done():
			return
		}
		written := s.writer.written.Load()
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		// Where this gives way to new mail, that mail's commit brings us round again.
		err := s.tidy(ctx, func() bool { return s.writer.written.Load()-written > busyBytes })
		if pause = upkeepPause; err != nil {
			pause = time.Second
			if !errors.Is(err, ErrFull) && ctx.Err() == nil {
				s.log.Error("database upkeep failed", "error", err)
			}
		}
	}
}

// expire drops overdue mail beside upkeep, where a long spell of indexing cannot hold it up.
func (s *Store) expire(ctx context.Context) {
	age := s.retention.MaxAge
	for ticks := time.Tick(min(max(age/10, upkeepPause), time.Minute)); ; {
		if err := s.dropOverdue(ctx); err != nil && !errors.Is(err, ErrFull) && ctx.Err() == nil {
			s.log.Error("cannot drop old mail", "error", err)
		}
		if age == 0 {
			return
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

// tidy works in short steps until it is done or the store is busy.
func (s *Store) tidy(ctx context.Context, busy func() bool) error {
	if err := s.sweep(ctx, busy); err != nil {
		return err
	}
	for head := s.Head(); s.state.Load().indexed < head && !busy(); {
		if err := s.catchUp(ctx, min(head, blockOf(s.state.Load().indexed+upkeepMails).UpTo)); err != nil {
			return err
		}
	}
	for shrunk := false; !busy() && ctx.Err() == nil; shrunk = true {
		var free int64
		if err := queryRow(s.readers, `PRAGMA freelist_count`, nil, &free); err != nil {
			return err
		}
		// Under retention new mail takes the pages that old mail left, so none are free and only the log has grown.
		if free < 64 && (shrunk || s.retention != (Retention{}) && s.longLog()) {
			return s.checkpoint("TRUNCATE") // only this shrinks the files
		} else if free < 64 {
			break
		}
		err := s.write(batchBytes, func(t *tx) error {
			t.exec(`PRAGMA incremental_vacuum(1024)`)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) longLog() bool {
	info, err := os.Stat(s.path + "-wal")
	return err == nil && info.Size() > s.retention.logBytes()/16
}
