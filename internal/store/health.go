package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"syscall"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/problem"
)

// ErrFull means that the disk has no room. Nothing that was committed is harmed, and writes work again once it has.
var ErrFull = errors.New("the disk that holds the database is full")

// ordinaryMail is the size of the mail that Health tries.
const ordinaryMail = 64 << 10

var errRollBack = errors.New("the trial is over")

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

func fullProblem(cause error) error {
	return problem.New(http.StatusInsufficientStorage, "disk_full",
		"The disk that holds the database is full. Delete mail, make room, or set --max-db-size; catcher recovers by itself.").
		CausedBy(cause)
}

// explainFull turns a failed write into ErrFull if the cause was a lack of room.
func explainFull(err error) error {
	if !isDiskFull(err) {
		return err
	}
	return fullProblem(fmt.Errorf("%w: %w", ErrFull, err))
}

// noteFailure makes the next Health try a real write.
func (w *writer) noteFailure(err error) error {
	if isDatabaseError(err) && !w.hasFailed.Swap(true) {
		w.store.log.Error("cannot write to the database", "error", err)
	}
	return explainFull(err)
}

// noteRefusal records the time if err refuses a mail for lack of room.
func (s *Store) noteRefusal(err error) {
	if errors.Is(err, ErrFull) {
		s.lastFull.Store(new(time.Now()))
	}
}

// LastFull returns when there was last no room for an ordinary mail, or for the record of a refused one. It is the zero
// time if that has not happened since the start.
func (s *Store) LastFull() time.Time { return optional.OrZero(s.lastFull.Load()) }

// Health reports whether an ordinary mail can be stored. It adds one and rolls that back, which writes nothing.
func (s *Store) Health() error {
	content, err := s.Spool(bytes.NewReader(make([]byte, ordinaryMail)), ordinaryMail)
	if err != nil {
		return err
	}
	defer content.Close()
	draft := message.Summary{Envelope: message.Envelope{To: []string{"health@catcher.invalid"}}}
	insert, err := prepareInsert(draft, message.Session{}, content, &message.Summary{})
	if err != nil {
		return err
	}
	err = s.writeUrgently(ordinaryMail, func(t *tx) error {
		if err := t.measureRoom(); err != nil {
			return err
		}
		return cmp.Or(insert(t), errRollBack)
	})
	if !errors.Is(err, errRollBack) {
		return err
	}
	if !s.writer.hasFailed.Load() {
		return nil
	}
	return s.tryRealWrite()
}

// tryRealWrite finds what only a commit meets, such as a quota or a disk that has become read-only.
func (s *Store) tryRealWrite() error {
	err := s.write(ordinaryMail, func(t *tx) error {
		return t.exec(`INSERT OR REPLACE INTO settings VALUES ('probe', randomblob(?))`, ordinaryMail)
	})
	if err != nil {
		return err
	}
	if err := s.write(0, func(t *tx) error { return t.exec(`DELETE FROM settings WHERE name = 'probe'`) }); err != nil {
		return err
	}
	if s.writer.hasFailed.Swap(false) {
		s.log.Info("the database can be written again")
	}
	return nil
}
