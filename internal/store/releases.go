package store

import (
	"database/sql"

	"github.com/catcher-mail/catcher/internal/message"
)

// Releases are the attempts to send a mail on to the relay server. They are deleted with their mail.
type Releases struct{ store *Store }

// Add records a release of the mail at seq, and returns its ID. It returns ErrNotFound if the mail has been deleted.
func (rs Releases) Add(seq int64, release message.Release) (id int64, err error) {
	err = rs.store.write(0, func(t *tx) error {
		err := queryRow(t, `SELECT (SELECT coalesce(max(id), 0) + 1 FROM releases WHERE seq = m.seq)
			FROM messages AS m WHERE m.seq = ?`, []any{seq}, &id)
		if err != nil {
			return err
		}
		return t.exec(`INSERT INTO releases (seq, id, at, recipients, server, outcome, reason) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			seq, id, toMillis(release.At), jsonList(release.To), release.Server, string(release.Outcome), release.Reason)
	})
	return id, err
}

// SetOutcome does nothing if the mail has been deleted.
func (rs Releases) SetOutcome(seq, id int64, outcome message.ReleaseOutcome, reason string) error {
	return rs.store.write(0, func(t *tx) error {
		return t.exec(`UPDATE releases SET outcome = ?, reason = ? WHERE seq = ? AND id = ?`,
			string(outcome), reason, seq, id)
	})
}

// Of returns the releases of the mail at seq, newest first.
func (rs Releases) Of(seq int64) ([]message.Release, error) {
	return queryAll(rs.store.readers, readRelease,
		`SELECT id, at, recipients, server, outcome, reason FROM releases WHERE seq = ? ORDER BY id DESC`, seq)
}

func readRelease(rows *sql.Rows) (release message.Release, err error) {
	var at int64
	var recipients sql.RawBytes
	if err := rows.Scan(&release.ID, &at, &recipients, &release.Server, &release.Outcome, &release.Reason); err != nil {
		return release, err
	}
	release.At = fromMillis(at)
	err = decodeList(recipients, &release.To)
	return release, err
}
