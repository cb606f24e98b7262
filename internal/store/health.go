package store

import (
	"errors"
	"fmt"
	"net/http"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/catcher-mail/catcher/internal/problem"
)

// ErrFull means that the disk has no room. Nothing that was committed is harmed, and writes work again once it has.
var ErrFull = errors.New("the disk that holds the database is full")

// failure is a write that found no room.
type failure struct {
	size int64
}

func isDatabaseError(err error) bool {
	_, ok := errors.AsType[*sqlite.Error](err)
	return ok
}

func isDiskFull(err error) bool {
	if failed, ok := errors.AsType[*sqlite.Error](err); ok {
		// SQLite reports a quota or a limit on file size as a failed write.
		code := failed.Code()
		return code == sqlite3.SQLITE_FULL || code == sqlite3.SQLITE_IOERR_WRITE || code == sqlite3.SQLITE_IOERR_SHMSIZE
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}

// noteFailure marks the store unhealthy if err says that the disk would not take size bytes.
func (w *writer) noteFailure(err error, size int64) error {
	if !isDiskFull(err) {
		return err
	}
	cause := fmt.Errorf("%w: %w", ErrFull, err)
	if w.failure.Swap(&failure{size}) == nil {
		w.store.log.Error("cannot write to the database", "error", cause)
	}
	return problem.New(http.StatusInsufficientStorage, "disk_full",
		"The disk that holds the database is full. Make room, or set --max-db-size; catcher recovers by itself.").
		CausedBy(cause)
}

// Health reports whether mail can be stored. After a write has failed for lack of room, it tries one of that size.
func (s *Store) Health() error {
	failed := s.writer.failure.Load()
	if failed == nil {
		return nil
	}
	// A large mail needs its room twice: while it waits on disk, and in the log.
	size := max(failed.size, 256<<10) + max(failed.size-chunksInMemory*chunkSize, 0)
	err := s.write(size, func(t *tx) error {
		for n := int64(0); n < size; n += chunkSize {
			err := t.exec(`INSERT OR REPLACE INTO settings VALUES ('probe ' || ?, randomblob(?))`, n, chunkSize)
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	err = s.write(0, func(t *tx) error { return t.exec(`DELETE FROM settings WHERE name GLOB 'probe *'`) })
	if err != nil {
		return err
	}
	if s.writer.failure.CompareAndSwap(failed, nil) {
		s.log.Info("the database can be written again")
	}
	return nil
}
