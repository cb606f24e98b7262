package store

import (
	"database/sql"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// openFormat1 migrates a format 1 database that fill has written rows to.
func openFormat1(t *testing.T, fill func(db *sql.DB) error) *Store {
	t.Helper()
	path := newPath(t)
	db, err := sql.Open("sqlite", path)
	check(t, err)
	_, err = db.Exec(format1 + fmt.Sprintf(`PRAGMA user_version = 1; PRAGMA application_id = %d;
		INSERT INTO state (database_id) VALUES ('bbbbbbbb')`, applicationID))
	check(t, err)
	check(t, errors.Join(fill(db), db.Close()))
	return openAt(t, path, Retention{})
}

func TestFormat1ListsBecomeJSON(t *testing.T) {
	const odd = `a\nb\\ \t"é"` // backslashes that look like the separators once quoted
	s := openFormat1(t, func(db *sql.DB) error {
		_, inboxErr := db.Exec(`INSERT INTO inboxes VALUES (7, 'a@example.com', NULL, NULL, '', 0, 1, 0, ?, 0, 0, 0)`, "5\n6")
		const insert = `INSERT INTO messages VALUES (?, 1, 1, 0, 0, 0, 1, 1, ?, '', '', ?, ?, ?)`
		_, fullErr := db.Exec(insert, 2, odd+"\nfrom@example.com\nb@example.com\n"+odd,
			"from\t"+odd+"\tf@example.com\nto\t\tz@example.com\nto\tA\ta@example.com\nreply-to\t\t"+odd+"\n", "r1\nr2", odd)
		_, emptyErr := db.Exec(insert, 3, "\n", "", "", "")
		return errors.Join(inboxErr, fullErr, emptyErr)
	})
	got, err := s.Messages.Page(Span{After: 1, UpTo: 3}, Selection{}, -1)
	check(t, err)
	want := []message.Summary{{
		User: odd, Envelope: message.Envelope{From: "from@example.com", To: []string{"b@example.com", odd}},
		From:    &message.Address{Name: odd, Address: "f@example.com"},
		To:      []message.Address{{Address: "z@example.com"}, {Name: "A", Address: "a@example.com"}},
		ReplyTo: []message.Address{{Address: odd}},
		Runs:    []string{"r1", "r2"}, Tags: []string{odd},
	}, {
		Envelope: message.Envelope{To: []string{}},
	}}
	for i, m := range want {
		m.Seq, m.ID, m.Cursor, m.ReceivedAt = got[i].Seq, got[i].ID, got[i].Cursor, got[i].ReceivedAt
		if !reflect.DeepEqual(*got[i], m) {
			t.Errorf("got %+v\nwant %+v", *got[i], m)
		}
	}
	if inbox, err := s.Inboxes.Get(7); err != nil || len(inbox.Triggers) != 2 || inbox.TriggeredAt().UnixMilli() != 6 {
		t.Errorf("inbox = %+v, %v", inbox, err)
	}
}

func TestFormat1DeletionsBecomeTombstones(t *testing.T) {
	const full = `{"Seq":1,"Size":117,"Envelope":{"from":"app@example.com","to":["A@example.com"]},"User":"run-ci",
		"Subject":"\"é\" \\ \u003c","From":{"name":"Shop","address":"shop@example.com"},
		"To":[{"name":"","address":"a@example.com"}],"Cc":[{"name":"C","address":"c@example.com"}],
		"Bcc":[{"name":"","address":"b@example.com"}],"ReplyTo":[{"name":"","address":"r@example.com"}],
		"MessageID":"id@example.com","Runs":["ci"],"Tags":["x","y"],"Read":true,"Claims":null,"Digest":null,
		"At":"2027-01-02T14:51:51.266+01:00","By":"DELETE /v1/messages"}`
	const empty = `{"Seq":2,"Size":0,"Envelope":{"from":"","to":null},"User":"","Subject":"","From":null,"To":null,
		"Cc":null,"Bcc":null,"ReplyTo":null,"MessageID":"","Runs":null,"Tags":null,"Read":false,"Claims":null,"Digest":null,
		"At":"2027-01-02T13:51:51Z","By":"retention (--max-age)"}`
	s := openFormat1(t, func(db *sql.DB) error {
		_, err := db.Exec(`INSERT INTO deletions VALUES (1, 5, char(10), ?), (2, 6, char(10), ?)`, full, empty)
		return err
	})
	want := []message.Tombstone{{
		Summary: message.Summary{
			Seq: 1, ID: "bbbbbbbb1", Cursor: "bbbbbbbb_1", ReceivedAt: time.UnixMilli(5), Size: 117,
			Envelope: message.Envelope{From: "app@example.com", To: []string{"A@example.com"}}, User: "run-ci",
			Subject: `"é" \ <`, MessageID: "id@example.com", Runs: []string{"ci"}, Tags: []string{"x", "y"}, Read: true,
			From:    &message.Address{Name: "Shop", Address: "shop@example.com"},
			To:      []message.Address{{Address: "a@example.com"}},
			Cc:      []message.Address{{Name: "C", Address: "c@example.com"}},
			Bcc:     []message.Address{{Address: "b@example.com"}},
			ReplyTo: []message.Address{{Address: "r@example.com"}},
		},
		At: time.UnixMilli(1798897911266), By: "DELETE /v1/messages",
	}, {
		Summary: message.Summary{Seq: 2, ID: "bbbbbbbb2", Cursor: "bbbbbbbb_2", ReceivedAt: time.UnixMilli(6)},
		At:      time.UnixMilli(1798897911000), By: "retention (--max-age)", ByRetention: true,
	}}
	got, err := s.Tombstones.Find(HistoryQuery{Span: Span{UpTo: 2}, Limit: -1})
	slices.Reverse(got)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}
