package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

func settle(t *testing.T, s *Store) {
	t.Helper()
	if err := errors.Join(s.dropOverdue(t.Context()), s.tidy(t.Context(), func() bool { return false })); err != nil {
		t.Fatal(err)
	}
}

func TestMaxMessagesDropsTheOldestInTheSameCommit(t *testing.T) {
	s := openAt(t, newPath(t), Retention{MaxMessages: 3})
	var told []string
	s.OnDrop(func(ids []string) { told = append(told, ids...) })
	for range 5 {
		add(t, s, "Subject: hello\r\n\r\n", "reader@example.com")
	}
	if got := find(t, s, Query{Span: Span{UpTo: s.Head()}}); !slices.Equal(got, []int64{3, 4, 5}) {
		t.Errorf("kept %v", got)
	}
	gone, err := s.Deletions(TraceQuery{Span: Span{UpTo: s.Head()}, Recipient: "reader@example.com", Limit: 10})
	if err != nil || len(gone) != 2 || gone[0].By != "retention (--max-messages)" || len(told) != 2 {
		t.Errorf("traces %+v, %v; told of %v", gone, err, told)
	}
}

func TestMaxAgeDropsOnlyOldMail(t *testing.T) {
	s := openAt(t, newPath(t), Retention{MaxAge: time.Hour})
	for range 4 {
		add(t, s, "Subject: hello\r\n\r\n", "reader@example.com")
	}
	_ = s.write(0, func(t *tx) error {
		t.exec(`UPDATE messages SET received_at = received_at - ? WHERE seq <= 2`, 2*time.Hour.Milliseconds())
		return nil
	})
	settle(t, s)
	if got := find(t, s, Query{Span: Span{UpTo: s.Head()}}); !slices.Equal(got, []int64{3, 4}) {
		t.Errorf("kept %v", got)
	}
}

func TestMaxSizeBoundsEverythingThatAHandoffLeaves(t *testing.T) {
	const limit = 1 << 20
	s := openAt(t, newPath(t), Retention{MaxBytes: limit})
	var first Inbox
	for i := range 400 {
		run := fmt.Sprint("run", i)
		box, err := s.AddInbox(Inbox{ID: s.NewSerial(), Address: fmt.Sprintf("user%d@example.com", i), Run: run})
		if i == 0 {
			first = box
		}
		m := add(t, s, "Subject: hello\r\n\r\n"+strings.Repeat("filler ", 2000), box.Address)
		_, claimErr := s.Claim(t.Context(), Receipt{ID: s.NewSerial(), Run: run, Seq: m.Seq, Body: make([]byte, 900)}, []string{box.Address})
		if err := errors.Join(err, claimErr); err != nil {
			t.Fatal(err)
		}
	}
	settle(t, s)
	var pages int64
	if err := queryRow(s.readers, `PRAGMA page_count`, nil, &pages); err != nil || pages*pageSize > limit*5/4 {
		t.Errorf("the database has %d bytes, %v", pages*pageSize, err)
	}
	if stored, _ := s.Counts(); stored < 10 {
		t.Errorf("only %d mails are left", stored)
	}
	_, inboxErr := s.Inbox(first.ID)
	if _, err := s.Run(first.Run); !errors.Is(err, ErrNotFound) || !errors.Is(inboxErr, ErrNotFound) {
		t.Errorf("the first run gives %v and its inbox %v", err, inboxErr)
	}
}

func TestDeletingGivesTheSpaceBack(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	var seqs []int64
	for range 20 {
		seqs = append(seqs, add(t, s, "Subject: large\r\n\r\n"+strings.Repeat("filler ", 20_000), "reader@example.com").Seq)
	}
	settle(t, s)
	if _, err := s.Delete(seqs, "a test"); err != nil {
		t.Fatal(err)
	}
	settle(t, s)
	if err := s.checkpoint("TRUNCATE"); err != nil { // the upkeep goroutine may have got to the vacuum first
		t.Fatal(err)
	}
	var left int
	err := queryRow(s.readers, `SELECT (SELECT count(*) FROM contents) + (SELECT count(*) FROM texts) + (SELECT count(*) FROM postings)
		+ (SELECT count(*) FROM grams)`, nil, &left)
	if _, size := s.File(); err != nil || left != 0 || size > 500_000 {
		t.Errorf("%d rows and %d bytes are left, %v", left, size, err)
	}
}

func TestAttemptsAreCapped(t *testing.T) {
	s := openAt(t, newPath(t), Retention{MaxBytes: 1 << 20})
	for range 300 {
		if err := s.AddAttempt(message.Attempt{Envelope: message.Envelope{To: []string{"reader@example.com"}}, Code: 550}); err != nil {
			t.Fatal(err)
		}
	}
	kept, err := s.Attempts(TraceQuery{Span: Span{UpTo: s.Head()}, Limit: -1})
	if err != nil || len(kept) < 100 || len(kept) > 110 || kept[0].Seq != 300 {
		t.Errorf("kept %d attempts, %v", len(kept), err)
	}
}

func TestRetentionShrinksTheLogToo(t *testing.T) {
	s := openAt(t, newPath(t), Retention{MaxMessages: 2})
	for range 60 {
		add(t, s, "\r\n"+strings.Repeat("filler ", 10_000), "reader@example.com")
	}
	settle(t, s)
	if _, size := s.File(); size > 3<<20 {
		t.Errorf("two small mails take %d bytes", size)
	}
}
