package store

import (
	"database/sql"
	"encoding/json"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// TraceQuery selects failed attempts or deleted mail, newest first.
type TraceQuery struct {
	Span
	Since     time.Time
	Recipient string // a canonical address or *@domain
	Run       string // used where there is no recipient
	Nameless  bool   // only attempts that ended before any recipient was named
	Limit     int
}

// AddAttempt records an SMTP transaction that left no mail. It takes a place in the order of commits, so that a
// cursor tells whether it came before or after.
func (s *Store) AddAttempt(attempt message.Attempt) error {
	recipients := match.Recipients(attempt.Envelope)
	return s.write(0, func(t *tx) (err error) {
		a := attempt
		if a.Runs, _, err = t.runsOf(recipients, attempt.Runs); err != nil {
			return err
		}
		t.head++
		t.gaps++
		a.Seq, a.At, t.lastAttempt = t.head, message.Now(), t.head
		t.trace("attempts", &t.attempts, &message.Summary{Seq: a.Seq, ReceivedAt: a.At, Envelope: a.Envelope, Runs: a.Runs}, a)
		return nil
	})
}

func (t *tx) traceDeletion(gone message.Deleted) {
	gone.Digest, gone.Claims = nil, nil // nothing of the body stays
	if oldest := t.trace("deletions", &t.deletions, &gone.Summary, gone); !oldest.IsZero() && t.store.retention != (Retention{}) {
		t.forget(oldest)
	}
}

// trace adds a row to a capped table. When that drops the oldest rows, it gives the time of the last of them.
func (t *tx) trace(table string, rows *int, of *message.Summary, value any) (droppedUpTo time.Time) {
	body, err := json.Marshal(value)
	t.fail(err)
	t.exec(`INSERT INTO `+table+` VALUES (?, ?, ?, ?)`,
		of.Seq, millis(of.ReceivedAt), "\n"+strings.Join(match.Keys(of), "\n")+"\n", string(body))
	limit := t.store.retention.traces()
	if *rows++; *rows < limit+limit/10 {
		return time.Time{}
	}
	var seq, at int64
	t.fail(queryRow(t, `SELECT seq, at FROM `+table+` ORDER BY seq LIMIT 1 OFFSET ?`, []any{*rows - limit - 1}, &seq, &at))
	*rows -= int(t.exec(`DELETE FROM `+table+` WHERE seq <= ?`, seq))
	return moment(at)
}

// Attempts gives failed SMTP attempts.
func (s *Store) Attempts(q TraceQuery) ([]message.Attempt, error) {
	if s.state.Load().lastAttempt <= q.After {
		return nil, nil
	}
	return traces[message.Attempt](s, "attempts", q)
}

// Deletions gives what is remembered of deleted mail.
func (s *Store) Deletions(q TraceQuery) ([]message.Deleted, error) {
	return traces[message.Deleted](s, "deletions", q)
}

func traces[T any](s *Store, table string, q TraceQuery) ([]T, error) {
	key := "\n"
	if q.Nameless {
		key = "\n\n"
	} else if domain, ok := strings.CutPrefix(q.Recipient, "*@"); ok {
		key = "@" + domain + "\n"
	} else if q.Recipient != "" {
		key = "\n" + match.RecipientKey(q.Recipient) + "\n"
	} else if q.Run != "" {
		key = "\n" + match.RunKey(q.Run) + "\n"
	}
	return queryAll(s.readers, func(rows *sql.Rows) (value T, err error) {
		var body sql.RawBytes
		if err = rows.Scan(&body); err == nil {
			err = json.Unmarshal(body, &value)
		}
		return value, err
	}, `SELECT body FROM `+table+` WHERE seq > ? AND seq <= ? AND at >= ? AND instr(keys, ?) ORDER BY seq DESC LIMIT CAST(? AS INTEGER)`,
		q.After, q.UpTo, millis(q.Since), key, q.Limit)
}

// Arrived counts the mail that came in a span, deleted or not, without reading it.
func (s *Store) Arrived(span Span) (int64, error) {
	var attempts int64
	if s.state.Load().lastAttempt > span.After {
		err := queryRow(s.readers, `SELECT count(*) FROM attempts WHERE seq > ? AND seq <= ?`, []any{span.After, span.UpTo}, &attempts)
		if err != nil {
			return 0, err
		}
	}
	return max(span.UpTo-span.After-attempts, 0), nil
}
