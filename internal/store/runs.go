package store

import (
	"database/sql"
	"errors"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// Run groups the mail, inboxes and receipts of one test run. Its ID ignores case, as addresses do.
type Run struct {
	ID        string
	After     int64
	HasCursor bool
	CreatedAt time.Time
}

func readRun(rows *sql.Rows) (run Run, err error) {
	var after sql.NullInt64
	var createdAt int64
	err = rows.Scan(&run.ID, &after, &createdAt)
	run.After, run.HasCursor, run.CreatedAt = after.Int64, after.Valid, moment(createdAt)
	return run, err
}

func findRun(db querier, id string) (Run, error) {
	return first(queryAll(db, readRun, `SELECT id, after, created_at FROM runs WHERE id = ?`, id))
}

// Run reads one run.
func (s *Store) Run(id string) (Run, error) { return findRun(s.readers, id) }

// Runs gives the newest runs.
func (s *Store) Runs(limit int) ([]Run, error) {
	return queryAll(s.readers, readRun, `SELECT id, after, created_at FROM runs ORDER BY rowid DESC LIMIT ?`, limit)
}

// StartRun creates a run with a cursor. One that exists is left as it is.
func (s *Store) StartRun(id string) (run Run, created bool, err error) {
	err = s.write(0, func(t *tx) (err error) {
		created = t.exec(`INSERT OR IGNORE INTO runs VALUES (?, ?, ?)`, id, t.head, millis(message.Now())) > 0
		run, err = findRun(t, id)
		return err
	})
	return run, created, err
}

// mentionRun creates a run without a cursor if need be, and gives its ID as it was first spelled.
func (t *tx) mentionRun(id string) string {
	if id == "" {
		return ""
	}
	run, err := findRun(t, id)
	if errors.Is(err, ErrNotFound) {
		t.exec(`INSERT INTO runs VALUES (?, NULL, ?)`, id, millis(message.Now()))
		return id
	}
	t.fail(err)
	return run.ID
}

// DeleteRun drops a run with its inboxes and receipts, and gives the inboxes. Its mail is the caller's to delete first.
func (s *Store) DeleteRun(id string) (inboxes []Inbox, err error) {
	err = s.write(0, func(t *tx) (err error) {
		if inboxes, err = runInboxes(t, id); err != nil {
			return err
		}
		if t.exec(`DELETE FROM runs WHERE id = ?`, id) == 0 {
			return ErrNotFound
		}
		t.exec(`DELETE FROM inboxes WHERE run = ?`, id)
		// Mail that stays, because another run has it too, stays claimed.
		t.exec(`DELETE FROM receipts WHERE run = ? AND NOT EXISTS (SELECT 1 FROM claims WHERE seq = receipts.seq AND receipt = id)`, id)
		t.exec(`UPDATE receipts SET run = NULL WHERE run = ?`, id)
		return nil
	})
	return inboxes, err
}
