package store

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// The history is two tables of one shape, attempts and tombstones, for deliveries that have no stored mail.
// Both are capped, so they are searched without an index.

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

func queryHistory[T any](db querier, table string, q HistoryQuery) ([]T, error) {
	return queryAll(db, jsonColumn[T],
		`SELECT body FROM `+table+` WHERE seq > ? AND seq <= ? AND at >= ? AND instr(keys, ?) ORDER BY seq DESC`+limitClause,
		q.After, q.UpTo, toMillis(q.Since), q.keyText(), q.Limit)
}

// addHistory files value under the sequence number, time and posting keys of a mail.
func (t *tx) addHistory(table string, m *message.Summary, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	keys := "\n" + strings.Join(m.PostingKeys(), "\n") + "\n"
	return t.exec(`INSERT INTO `+table+` VALUES (?, ?, ?, ?)`, m.Seq, toMillis(m.ReceivedAt), keys, string(body))
}

// trimHistory drops a table's oldest rows once it is a tenth over its cap. It returns how many rows are left, and the
// time of the last one dropped, if any was.
func (t *tx) trimHistory(table string, rows int) (left int, droppedUpTo time.Time, err error) {
	limit := t.store.retention.historyLimit()
	if rows < limit+limit/10 {
		return rows, time.Time{}, nil
	}
	var seq, at int64
	err = queryRow(t, `SELECT seq, at FROM `+table+` ORDER BY seq LIMIT 1 OFFSET ?`, []any{rows - limit - 1}, &seq, &at)
	if err != nil {
		return rows, time.Time{}, err
	}
	dropped, err := t.execCount(`DELETE FROM `+table+` WHERE seq <= ?`, seq)
	return rows - int(dropped), fromMillis(at), err
}
