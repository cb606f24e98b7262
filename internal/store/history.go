package store

import (
	"database/sql"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// historyTable is one of the two tables of deliveries that have no stored mail. Both have the columns seq, at and keys.
// They are capped, so they are searched without an index.
type historyTable struct {
	name     string
	columns  string // those that are read
	rowBytes string // the SQL for what a row counts towards the cap
}

// HistoryQuery selects failed attempts or tombstones, newest first.
type HistoryQuery struct {
	Span
	Since       time.Time
	Recipient   string // a canonical address or *@domain
	Run         string // used where there is no recipient
	NoRecipient bool   // only attempts that ended before any recipient was named
	Limit       int    // -1 is all
}

// keyText is what a matching row's keys contain. The column has a line feed before and after each posting key.
func (q HistoryQuery) keyText() string {
	switch {
	case q.NoRecipient:
		return "\n\n"
	case strings.HasPrefix(q.Recipient, "*@"):
		return q.Recipient[1:] + "\n"
	case q.Recipient != "":
		return "\n" + message.RecipientKey(q.Recipient) + "\n"
	case q.Run != "":
		return "\n" + message.RunKey(q.Run) + "\n"
	}
	return "\n"
}

func queryHistory[T any](db querier, read func(*sql.Rows) (T, error), table historyTable, q HistoryQuery) ([]T, error) {
	return queryAll(db, read,
		`SELECT `+table.columns+` FROM `+table.name+`
		WHERE seq > ? AND seq <= ? AND at >= ? AND instr(keys, ?) ORDER BY seq DESC`+limitClause,
		q.After, q.UpTo, toMillis(q.Since), q.keyText(), q.Limit)
}

func historyKeys(m *message.Summary) string { return "\n" + strings.Join(m.PostingKeys(), "\n") + "\n" }

// historySize is how much one of the tables holds, or may hold.
type historySize struct {
	rows  int64
	bytes int64
}

func (s historySize) exceeds(limit historySize) bool {
	return s.rows > limit.rows || s.bytes > limit.bytes
}

func measureHistory(db querier, table historyTable) (size historySize, err error) {
	err = queryRow(db, `SELECT count(*), ifnull(sum(`+table.rowBytes+`), 0) FROM `+table.name, nil, &size.rows, &size.bytes)
	return size, err
}

// trimHistory drops a table's oldest rows once it is a tenth over its cap, and updates its size. It returns the time of
// the last row dropped, if any was.
func (t *tx) trimHistory(table historyTable, size *historySize) (droppedUpTo time.Time, err error) {
	limit := t.store.retention.historyLimit()
	if !size.exceeds(historySize{rows: limit.rows + limit.rows/10, bytes: limit.bytes + limit.bytes/10}) {
		return time.Time{}, nil
	}
	var seq, at int64
	read := func(rows *sql.Rows) (bytes int64, err error) {
		err = rows.Scan(&seq, &at, &bytes)
		return bytes, err
	}
	isEnough := func(bytes int64) bool {
		size.rows--
		size.bytes -= bytes
		return !size.exceeds(limit)
	}
	query := `SELECT seq, at, ` + table.rowBytes + ` FROM ` + table.name + ` ORDER BY seq`
	if _, err := queryUntil(t, read, isEnough, query); err != nil {
		return time.Time{}, err
	}
	return fromMillis(at), t.exec(`DELETE FROM `+table.name+` WHERE seq <= ?`, seq)
}
