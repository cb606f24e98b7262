package store

import (
	"database/sql"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// Tombstones are what is remembered of deleted mail.
type Tombstones struct{ store *Store }

// tombstoneBytes is the SQL for about the size of a tombstone. It has only columns that messages has too, so that it
// can be known beforehand. The keys repeat the envelope, runs and tags.
const tombstoneBytes = `100 + octet_length(subject) + octet_length(message_id) + octet_length(addresses)
	+ octet_length(leases) + 2 * (octet_length(envelope) + octet_length(runs) + octet_length(tags))`

var tombstonesTable = historyTable{
	name: "tombstones",
	columns: `seq, at, deleted_at, deleted_by, by_retention,
		size, read, subject, message_id, envelope, addresses, runs, tags, leases, claims`,
	rowBytes: tombstoneBytes,
}

// Find returns tombstones, newest first.
func (ts Tombstones) Find(q HistoryQuery) ([]message.Tombstone, error) {
	return queryHistory(ts.store.readers, ts.store.readTombstone, tombstonesTable, q)
}

func (s *Store) readTombstone(rows *sql.Rows) (tombstone message.Tombstone, err error) {
	var row summaryRow
	var deletedAt int64
	err = rows.Scan(&row.seq, &row.receivedAt, &deletedAt, &tombstone.By, &tombstone.ByRetention,
		&row.size, &row.read, &row.subject, &row.messageID,
		&row.envelope, &row.addresses, &row.runs, &row.tags, &row.leases, &row.claims)
	if err != nil {
		return message.Tombstone{}, err
	}
	summary, err := s.decodeSummary(&row)
	if err != nil {
		return message.Tombstone{}, err
	}
	tombstone.Summary = *summary
	tombstone.At = fromMillis(deletedAt)
	return tombstone, nil
}

// addTombstone comes before the mail's rows are deleted, and trimTombstones after.
func (t *tx) addTombstone(m *message.Summary, cause message.Tombstone) error {
	if err := t.insertTombstones(cause, `SELECT ?4 AS seq, ?5 AS keys`, m.Seq, historyKeys(m)); err != nil {
		return err
	}
	var bytes int64
	err := queryRow(t, `SELECT `+tombstoneBytes+` FROM messages WHERE seq = ?`, []any{m.Seq}, &bytes)
	t.tombstones.rows++
	t.tombstones.bytes += bytes
	return err
}

// addTombstonesOfAll is addTombstone for as much of the newest mail as the cap leaves room for.
func (t *tx) addTombstonesOfAll(cause message.Tombstone) error {
	from, size, err := t.newestWithinCap()
	if err != nil {
		return err
	}
	if err := t.takeRoomLeaving(deletingRoom, size.bytes); err != nil {
		return err
	}
	t.tombstones.rows += size.rows
	t.tombstones.bytes += size.bytes
	// The NULL brings in a mail that has no key.
	return t.insertTombstones(cause, `SELECT seq, concat(char(10), group_concat(key, char(10)), char(10)) AS keys FROM (
			SELECT seq, key FROM postings WHERE seq >= ?4
			UNION ALL SELECT seq, NULL FROM messages WHERE seq >= ?4
		) GROUP BY seq`, from)
}

// insertTombstones copies the mails whose seq and keys a query gives. The query's arguments are numbered from 4.
func (t *tx) insertTombstones(cause message.Tombstone, query string, args ...any) error {
	return t.exec(`INSERT INTO tombstones (seq, at, keys, deleted_at, deleted_by, by_retention,
			size, read, subject, message_id, envelope, addresses, runs, tags, leases, claims)
		SELECT m.seq, m.received_at, chosen.keys, ?1, ?2, ?3, m.size, m.read, m.subject, m.message_id,
			m.envelope, m.addresses, m.runs, m.tags, m.leases, `+claimsOfMail+`
		FROM (`+query+`) chosen CROSS JOIN messages m ON m.seq = chosen.seq`,
		append([]any{toMillis(cause.At), cause.By, cause.ByRetention}, args...)...)
}

// newestWithinCap returns the seq from which on the stored mail's tombstones would fit the cap, and their size.
func (t *tx) newestWithinCap() (from int64, size historySize, err error) {
	limit := t.store.retention.historyLimit()
	for rows := limit.rows; ; rows /= 2 {
		err := queryRow(t, `SELECT min(seq), count(*), sum(bytes) FROM (
			SELECT seq, `+tombstoneBytes+` AS bytes FROM messages ORDER BY seq DESC`+limitClause+`)`,
			[]any{rows}, &from, &size.rows, &size.bytes)
		if err != nil || size.bytes <= limit.bytes || rows == 1 {
			return from, size, err
		}
	}
}

func (t *tx) trimTombstones() error {
	droppedUpTo, err := t.trimHistory(tombstonesTable, &t.tombstones)
	if err != nil || droppedUpTo.IsZero() || !t.store.retention.IsSet() {
		return err
	}
	return t.pruneOrphans(droppedUpTo)
}

// CountMissing counts the mail in a span that was deleted and has no tombstone left. If since is set, it leaves out
// the mail that is known to have come before that.
func (ts Tombstones) CountMissing(span Span, since time.Time) (missing int64, err error) {
	now := ts.store.state.Load()
	if span.IsEmpty() || now.missingSeqs == now.attempts.rows+now.tombstones.rows {
		return 0, nil
	}
	if !since.IsZero() {
		if span.After, err = ts.lastKnownBefore(span, since); err != nil {
			return 0, err
		}
	}
	err = queryRow(ts.store.readers, `SELECT ?2 - ?1
		- (SELECT count(*) FROM messages WHERE seq > ?1 AND seq <= ?2)
		- (SELECT count(*) FROM attempts WHERE seq > ?1 AND seq <= ?2)
		- (SELECT count(*) FROM tombstones WHERE seq > ?1 AND seq <= ?2)`, []any{span.After, span.UpTo}, &missing)
	return missing, err
}

// lastKnownBefore returns the seq of the span's last mail, tombstone or attempt from before t, or else its start.
func (ts Tombstones) lastKnownBefore(span Span, t time.Time) (seq int64, err error) {
	upTo, err := ts.store.Messages.SeqBefore(t)
	if err != nil {
		return 0, err
	}
	err = queryRow(ts.store.readers, `SELECT max(?1,
		ifnull((SELECT max(seq) FROM messages WHERE seq <= ?2), 0),
		ifnull((SELECT max(seq) FROM tombstones WHERE seq > ?1 AND seq <= ?2 AND at < ?3), 0),
		ifnull((SELECT max(seq) FROM attempts WHERE seq > ?1 AND seq <= ?2 AND at < ?3), 0))`,
		[]any{span.After, min(upTo, span.UpTo), toMillis(t)}, &seq)
	return seq, err
}
