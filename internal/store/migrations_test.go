package store

import (
	"database/sql"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/catcher-mail/catcher/internal/message"
)

func TestFormat1ListsBecomeJSON(t *testing.T) {
	const odd = `a\nb\\ \t"é"` // backslashes that look like the separators once quoted
	path := newPath(t)
	db, err := sql.Open("sqlite", path)
	check(t, err)
	_, err = db.Exec(format1 + fmt.Sprintf(`PRAGMA user_version = 1; PRAGMA application_id = %d;
		INSERT INTO state (database_id) VALUES ('bbbbbbbb');
		INSERT INTO inboxes VALUES (7, 'a@example.com', NULL, NULL, '', 0, 1, 0, '5' || char(10) || '6', 0, 0, 0);
		INSERT INTO deletions VALUES (1, 1, char(10), '{"Seq":1,"By":"retention (--max-age)"}')`, applicationID))
	check(t, err)
	const insert = `INSERT INTO messages VALUES (?, 1, 1, 0, 0, 0, 1, 1, ?, '', '', ?, ?, ?)`
	_, fullErr := db.Exec(insert, 2, odd+"\nfrom@example.com\nb@example.com\n"+odd,
		"from\t"+odd+"\tf@example.com\nto\t\tz@example.com\nto\tA\ta@example.com\nreply-to\t\t"+odd+"\n", "r1\nr2", odd)
	_, emptyErr := db.Exec(insert, 3, "\n", "", "", "")
	check(t, errors.Join(fullErr, emptyErr, db.Close()))

	s := openAt(t, path, Retention{})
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
	if gone, err := s.Tombstones.Find(HistoryQuery{Span: Span{UpTo: 3}, Limit: 1}); err != nil || len(gone) != 1 || !gone[0].ByRetention {
		t.Errorf("tombstones = %+v, %v", gone, err)
	}
}
