package store

import (
	"database/sql"
	"errors"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// Runs are the test runs that were started or named.
type Runs struct{ store *Store }

// Run groups the mail, inboxes and receipts of one test run. Its ID ignores case, as addresses do.
type Run struct {
	ID        string
	After     int64
	HasCursor bool
	CreatedAt time.Time
}

const selectRun = `SELECT id, after, created_at FROM runs `

func readRun(rows *sql.Rows) (run Run, err error) {
	var after sql.NullInt64
	var createdAt int64
	err = rows.Scan(&run.ID, &after, &createdAt)
	run.After = after.Int64
	run.HasCursor = after.Valid
	run.CreatedAt = fromMillis(createdAt)
	return run, err
}

func runByID(db querier, id string) (Run, error) {
	return first(queryAll(db, readRun, selectRun+`WHERE id = ?`, id))
}

// Get reads one run.
func (rs Runs) Get(id string) (Run, error) { return runByID(rs.store.readers, id) }

// Newest returns the newest runs.
func (rs Runs) Newest(limit int) ([]Run, error) {
	return queryAll(rs.store.readers, readRun, selectRun+`ORDER BY rowid DESC`+limitClause, limit)
}

// Start creates a run with a cursor. One that exists is left as it is.
func (rs Runs) Start(id string) (run Run, created bool, err error) {
	err = rs.store.write(0, func(t *tx) error {
		inserted, err := t.execCount(`INSERT OR IGNORE INTO runs VALUES (?, ?, ?)`, id, t.head, toMillis(message.Now()))
		if err != nil {
			return err
		}
		created = inserted > 0
		run, err = runByID(t, id)
		return err
	})
	return run, created, err
}

// ensureRun creates a run without a cursor if there is none, and returns its ID as it was first spelled.
func (t *tx) ensureRun(id string) (string, error) {
	if id == "" {
		return "", nil
	}
	run, err := runByID(t, id)
	if errors.Is(err, ErrNotFound) {
		return id, t.exec(`INSERT INTO runs VALUES (?, NULL, ?)`, id, toMillis(message.Now()))
	}
	return run.ID, err
}

// Delete drops a run with its inboxes and receipts, and returns the inboxes. The caller deletes its mail first.
func (rs Runs) Delete(id string) (inboxes []Inbox, err error) {
	err = rs.store.write(0, func(t *tx) (err error) {
		if _, err := runByID(t, id); err != nil {
			return err
		}
		if inboxes, err = inboxesOfRun(t, id); err != nil {
			return err
		}
		if err := t.keepQuietLeases(inboxes); err != nil {
			return err
		}
		for _, statement := range []string{
			`DELETE FROM runs WHERE id = ?`,
			`DELETE FROM inboxes WHERE run = ?`,
			`DELETE FROM run_records WHERE run = ?`,
			// Mail that stays, because another run has it too, stays claimed.
			`DELETE FROM receipts WHERE run = ? AND NOT EXISTS (SELECT 1 FROM claims WHERE seq = receipts.seq AND receipt = id)`,
			`UPDATE receipts SET run = NULL WHERE run = ?`,
		} {
			if err := t.exec(statement, id); err != nil {
				return err
			}
		}
		return nil
	})
	return inboxes, err
}

// keepQuietLeases ends the leases that may still have a mail on its way, and takes them out of their run, so that
// their addresses stay closed for the quiet time.
func (t *tx) keepQuietLeases(inboxes []Inbox) error {
	now := message.Now()
	for _, inbox := range inboxes {
		if inbox.IsLive(now) {
			inbox.EndedAt = now
		}
		if !inbox.IsQuiet(now) {
			continue
		}
		err := t.exec(`UPDATE inboxes SET run = NULL, key = NULL, ended_at = ? WHERE id = ?`,
			toMillis(inbox.EndedAt), int64(inbox.ID))
		if err != nil {
			return err
		}
	}
	return nil
}
