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
	for _, step := range []func() (bool, error){s.DropOverdue, s.Index.Sweep, s.Compact} {
		for more := true; more; {
			var err error
			more, err = step()
			check(t, err)
		}
	}
}

func TestMaxMessagesDropsTheOldestInTheSameCommit(t *testing.T) {
	s := openAt(t, newPath(t), Retention{MaxMessages: 3})
	for range 5 {
		add(t, s, "Subject: hello\r\n\r\n", "reader@example.com")
	}
	if got := storedSeqs(t, s); !slices.Equal(got, []int64{3, 4, 5}) {
		t.Errorf("kept %v", got)
	}
	told, err := s.NextDropped(t.Context())
	check(t, err)
	gone, err := s.Tombstones.Find(HistoryQuery{Span: Span{UpTo: s.Head()}, Recipient: "reader@example.com", Limit: 10})
	if err != nil || len(gone) != 2 || gone[0].By != "retention (--max-messages)" || !gone[0].ByRetention || len(told) != 2 {
		t.Errorf("tombstones %+v, %v; told of %v", gone, err, told)
	}
}

func TestMaxAgeDropsOnlyOldMail(t *testing.T) {
	s := openAt(t, newPath(t), Retention{MaxAge: time.Hour})
	for range 4 {
		add(t, s, "Subject: hello\r\n\r\n", "reader@example.com")
	}
	execSQL(t, s, `UPDATE messages SET received_at = received_at - ? WHERE seq <= 2`, 2*time.Hour.Milliseconds())
	settle(t, s)
	if got := storedSeqs(t, s); !slices.Equal(got, []int64{3, 4}) {
		t.Errorf("kept %v", got)
	}
}

func TestMaxSizeBoundsEverythingThatAHandoffLeaves(t *testing.T) {
	const limit = 1 << 20
	s := openAt(t, newPath(t), Retention{MaxBytes: limit})
	var first Inbox
	for i := range 400 {
		run := fmt.Sprint("run", i)
		inbox, err := s.Inboxes.Add(Inbox{ID: s.NewSerial(), Address: fmt.Sprintf("user%d@example.com", i), Run: run})
		if i == 0 {
			first = inbox
		}
		m := add(t, s, "Subject: hello\r\n\r\n"+strings.Repeat("filler ", 2000), inbox.Address)
		_, claimErr := s.Receipts.Claim(t.Context(), Receipt{ID: s.NewSerial(), Run: run, Seq: m.Seq, Body: make([]byte, 900)}, []string{inbox.Address})
		_, endErr := s.Inboxes.Change(inbox.ID, func(inbox *Inbox, _ int64) error {
			inbox.EndedAt = message.Now()
			return nil
		})
		if err := errors.Join(err, claimErr, endErr); err != nil {
			t.Fatal(err)
		}
	}
	settle(t, s)
	var pages int64
	if err := queryRow(s.readers, `PRAGMA page_count`, nil, &pages); err != nil || pages*pageSize > limit*5/4 {
		t.Errorf("the database has %d bytes, %v", pages*pageSize, err)
	}
	if stored, _ := s.Messages.Counts(); stored < 10 {
		t.Errorf("only %d mails are left", stored)
	}
	_, inboxErr := s.Inboxes.Get(first.ID)
	if _, err := s.Runs.Get(first.Run); !errors.Is(err, ErrNotFound) || !errors.Is(inboxErr, ErrNotFound) {
		t.Errorf("the first run gives %v and its inbox %v", err, inboxErr)
	}
}

func TestDeletingGivesTheSpaceBack(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	var seqs []int64
	for range 20 {
		seqs = append(seqs, add(t, s, "Subject: large\r\n\r\n"+strings.Repeat("filler ", 20_000), "reader@example.com").Seq)
	}
	indexAll(t, s, "filler")
	if _, err := s.Messages.Delete(seqs, "a test"); err != nil {
		t.Fatal(err)
	}
	settle(t, s)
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
		if _, err := s.Attempts.Add(message.Attempt{Envelope: message.Envelope{To: []string{"reader@example.com"}}, Code: 550}); err != nil {
			t.Fatal(err)
		}
	}
	kept, err := s.Attempts.Find(HistoryQuery{Span: Span{UpTo: s.Head()}, Limit: -1})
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
