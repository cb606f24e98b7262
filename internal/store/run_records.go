package store

import (
	"database/sql"
)

// RunRecord is something that happened in a run besides mail and receipts. The store does not read its body.
type RunRecord struct {
	ID   Serial
	Kind string
	Body []byte // JSON
}

// AddRecord files a record under a run.
func (rs Runs) AddRecord(run string, record RunRecord) error {
	return rs.store.write(int64(len(record.Body)), func(t *tx) error {
		run, err := t.ensureRun(run)
		if err != nil {
			return err
		}
		return t.exec(`INSERT INTO run_records VALUES (?, ?, ?, ?)`, int64(record.ID), run, record.Kind, string(record.Body))
	})
}

// Records returns a run's records, oldest first.
func (rs Runs) Records(run string) ([]RunRecord, error) {
	read := func(rows *sql.Rows) (r RunRecord, err error) {
		err = rows.Scan(&r.ID, &r.Kind, &r.Body)
		return r, err
	}
	return queryAll(rs.store.readers, read, `SELECT id, kind, body FROM run_records WHERE run = ? ORDER BY id`, run)
}
