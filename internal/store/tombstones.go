package store

import (
	"database/sql"
	"encoding/json"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// Tombstones are what is remembered of deleted mail.
type Tombstones struct{ store *Store }

// Find returns tombstones, newest first.
func (ts Tombstones) Find(q HistoryQuery) ([]message.Tombstone, error) {
	return queryHistory(ts.store.readers, ts.store.readTombstone, "tombstones", q)
}

// tombstoneBody is the SQL for the JSON of the mail m's tombstone, with the cause in ?1. It joins the mail's columns as
// text, since decoding 10,000 mails and encoding them again would be most of the cost of deleting all mail.
const tombstoneBody = `concat('{"cause":', ?1, ',"mail":{"seq":', m.seq, ',"at":', m.received_at, ',"size":', m.size,
	',"read":', m.read, ',"subject":', json_quote(m.subject), ',"id":', json_quote(m.message_id),
	',"envelope":', m.envelope, ',"addresses":', m.addresses, ',"runs":', m.runs, ',"tags":', m.tags,
	',"leases":', m.leases, ',"claims":', ` + claimsOfMail + `, '}}')`

// tombstoneColumn is the JSON in tombstones.body.
type tombstoneColumn struct {
	message.Tombstone // all that a row from format 1 has

	Cause deletionCause
	Mail  *struct {
		Seq, At, Size, Read                             int64
		Subject, ID                                     string
		Envelope, Addresses, Runs, Tags, Leases, Claims json.RawMessage
	}
}

// deletionCause says when and why mail was deleted.
type deletionCause struct {
	At        int64  `json:"at"`
	By        string `json:"by"`
	Retention bool   `json:"retention,omitempty"`
}

func causeJSON(cause message.Tombstone) string {
	text, _ := json.Marshal(deletionCause{toMillis(cause.At), cause.By, cause.ByRetention}) // cannot fail
	return string(text)
}

func (s *Store) readTombstone(rows *sql.Rows) (message.Tombstone, error) {
	stored, err := jsonColumn[tombstoneColumn](rows)
	if err != nil || stored.Mail == nil {
		return stored.Tombstone, err
	}
	m := stored.Mail
	summary, err := s.decodeSummary(&summaryRow{
		seq: m.Seq, receivedAt: m.At, size: m.Size, read: m.Read != 0, subject: m.Subject, messageID: m.ID,
		summaryJSON: summaryJSON{
			envelope: sql.RawBytes(m.Envelope), addresses: sql.RawBytes(m.Addresses), runs: sql.RawBytes(m.Runs),
			tags: sql.RawBytes(m.Tags), leases: sql.RawBytes(m.Leases), claims: sql.RawBytes(m.Claims),
		},
	})
	if err != nil {
		return message.Tombstone{}, err
	}
	cause := stored.Cause
	return message.Tombstone{Summary: *summary, At: fromMillis(cause.At), By: cause.By, ByRetention: cause.Retention}, nil
}

// addTombstone comes before the mail's rows are deleted, and trimTombstones after.
func (t *tx) addTombstone(m *message.Summary, cause message.Tombstone) error {
	err := t.exec(`INSERT INTO tombstones SELECT seq, received_at, ?2, `+tombstoneBody+` FROM messages m WHERE seq = ?3`,
		causeJSON(cause), historyKeys(m), m.Seq)
	if err != nil {
		return err
	}
	var bytes int64
	err = queryRow(t, `SELECT `+historyRowBytes+` FROM tombstones WHERE seq = ?`, []any{m.Seq}, &bytes)
	t.tombstones.rows++
	t.tombstones.bytes += bytes
	return err
}

// addTombstonesOfAll is addTombstone for as much of the newest mail as the cap leaves room for.
func (t *tx) addTombstonesOfAll(cause message.Tombstone) error {
	from, err := t.oldestWithinCap()
	if err != nil {
		return err
	}
	added, err := t.execCount(`INSERT INTO tombstones
		SELECT m.seq, m.received_at, concat(char(10), p.keys, char(10)), `+tombstoneBody+` FROM messages m
		LEFT JOIN (SELECT seq, group_concat(key, char(10)) AS keys FROM postings WHERE seq >= ?2 GROUP BY seq) p
			ON p.seq = m.seq
		WHERE m.seq >= ?2`, causeJSON(cause), from)
	if err != nil {
		return err
	}
	var bytes int64
	err = queryRow(t, `SELECT ifnull(sum(`+historyRowBytes+`), 0) FROM messages CROSS JOIN tombstones USING (seq)
		WHERE messages.seq >= ?`, []any{from}, &bytes)
	t.tombstones.rows += added
	t.tombstones.bytes += bytes
	return err
}

// oldestWithinCap returns the seq from which on the stored mail's tombstones would roughly fit the cap.
func (t *tx) oldestWithinCap() (seq int64, err error) {
	limit := t.store.retention.historyLimit()
	for rows := limit.rows; ; rows /= 2 {
		var bytes int64
		err := queryRow(t, `SELECT min(seq), sum(bytes) FROM (
			SELECT seq, octet_length(subject) + octet_length(message_id) + octet_length(envelope) + octet_length(addresses) AS bytes
			FROM messages ORDER BY seq DESC`+limitClause+`)`, []any{rows}, &seq, &bytes)
		if err != nil || bytes <= limit.bytes || rows == 1 {
			return seq, err
		}
	}
}

func (t *tx) trimTombstones() error {
	droppedUpTo, err := t.trimHistory("tombstones", &t.tombstones)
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
