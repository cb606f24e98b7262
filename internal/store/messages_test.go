package store

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

func TestEveryFieldComesBackAsItWasStored(t *testing.T) {
	const odd = "a\tb\nc \"d\" \\n é"
	s := openAt(t, newPath(t), Retention{})
	spool, err := s.Spool(strings.NewReader("x\ny"), 100)
	check(t, err)
	defer spool.Close()
	addresses := []message.Address{{Name: odd, Address: "a@example.com"}, {Address: odd}}
	session := message.Session{Via: "http", Protocol: "resend", User: odd, Warnings: []string{odd}, ProviderData: []byte(`{"a":1}`)}
	added, err := s.Messages.Add(message.Summary{
		Envelope: message.Envelope{From: odd, To: []string{odd, "b@example.com"}}, User: odd, Subject: odd, MessageID: odd,
		From: &addresses[0], To: addresses, Cc: addresses[:1], Bcc: addresses[1:], ReplyTo: addresses,
		Runs: []string{"one", "two"}, Tags: []string{odd, "x"},
	}, session, spool)
	check(t, err)

	got, err := s.Messages.Get(added.Seq)
	check(t, err)
	if !reflect.DeepEqual(got, added) {
		t.Errorf("got %+v\nwant %+v", got, added)
	}
	if got, err := s.Contents.Session(added); err != nil || !reflect.DeepEqual(got, session) {
		t.Errorf("session = %+v, %v", got, err)
	}
}

func TestPageSelects(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	add(t, s, "\r\n", "a@example.com")
	add(t, s, "\r\n", "A@example.com", "b@example.com")
	add(t, s, "\r\n", "b@example.com")
	for _, seq := range []int64{1, 2} {
		_, err := s.Receipts.Claim(t.Context(), Receipt{ID: s.NewSerial(), Seq: seq}, []string{"a@example.com"})
		check(t, err)
	}
	_, err := s.Messages.SetRead([]int64{3}, true)
	check(t, err)

	forB := message.RecipientKey("b@example.com")
	for _, tt := range []struct {
		span      Span
		selection Selection
		want      []int64
	}{
		{Span{UpTo: 3}, Selection{PostingKey: message.RecipientKey("a@example.com")}, []int64{1, 2}},
		{Span{UpTo: 3, Newest: true}, Selection{PostingKey: forB}, []int64{3, 2}},
		{Span{After: 1, UpTo: 2}, Selection{}, []int64{2}},
		{Span{UpTo: 3}, Selection{State: message.StateRead}, []int64{3}},
		{Span{UpTo: 3}, Selection{PostingKey: forB, State: message.StateUnread}, []int64{2}},
		{Span{UpTo: 3}, Selection{State: message.StateClaimed}, []int64{1, 2}},
		{Span{UpTo: 3}, Selection{State: message.StateUnclaimed}, []int64{3}},
		{Span{UpTo: 3}, Selection{State: message.StatePartlyUnclaimed}, []int64{2, 3}},
	} {
		page, err := s.Messages.Page(tt.span, tt.selection, 10)
		if got := seqsOf(page); err != nil || !slices.Equal(got, tt.want) {
			t.Errorf("%+v in %+v = %v, %v; want %v", tt.selection, tt.span, got, err, tt.want)
		}
	}
}

func TestTagsFollowRetagAndDelete(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	retag := func(seq int64, tags ...string) {
		_, err := s.Messages.Retag([]int64{seq}, func([]string) []string { return tags })
		check(t, err)
	}
	for range 3 {
		retag(add(t, s, "\r\n", "a@example.com").Seq, "old", "billing")
	}
	retag(2, "Billing", "zebra")
	retag(1, "billing")
	_, err := s.Messages.Delete([]int64{3}, "a test")
	check(t, err)

	if got, err := s.Messages.Tags(-1, true); err != nil || !slices.Equal(got, []Tag{{Name: "Billing", Count: 2}, {Name: "zebra", Count: 1}}) {
		t.Errorf("all tags = %v, %v", got, err)
	}
	if got, err := s.Messages.Tags(1, false); err != nil || !slices.Equal(got, []Tag{{Name: "Billing"}}) {
		t.Errorf("first tag = %v, %v", got, err)
	}
}

func TestCountsOutlastARestart(t *testing.T) {
	path := newPath(t)
	s := openAt(t, path, Retention{})
	for range 4 {
		add(t, s, "\r\n", "a@example.com")
	}
	_, err := s.Attempts.Add(message.Attempt{Code: 550})
	check(t, err)
	_, readErr := s.Messages.SetRead([]int64{1, 2}, true)
	_, deleteErr := s.Messages.Delete([]int64{2, 99}, "a test")
	add(t, s, "\r\n", "a@example.com")
	check(t, errors.Join(readErr, deleteErr, s.Close()))

	s = openAt(t, path, Retention{})
	stored, unread := s.Messages.Counts()
	arrived, err := s.Messages.CountArrived(Span{UpTo: s.Head()})
	if stored != 4 || unread != 3 || arrived != 5 || s.Head() != 6 || err != nil {
		t.Errorf("%d stored, %d unread, %d arrived, head %d, %v", stored, unread, arrived, s.Head(), err)
	}
}

func TestSinceSurvivesAClockThatStepsBack(t *testing.T) {
	path := newPath(t)
	s := openAt(t, path, Retention{})
	for range 5 {
		add(t, s, "\r\n", "reader@example.com")
	}
	const shift = `UPDATE messages SET received_at = received_at + ?1, latest_at = latest_at + ?1 WHERE `
	execSQL(t, s, shift+`seq < 3`, -time.Hour.Milliseconds())
	execSQL(t, s, shift+`seq >= 3`, time.Hour.Milliseconds())
	check(t, s.Close())
	s = openAt(t, path, Retention{})
	add(t, s, "\r\n", "reader@example.com")
	for ago, want := range map[time.Duration]int64{2 * time.Hour: 0, time.Minute: 2, -30 * time.Minute: 2, -2 * time.Hour: 6} {
		if got, err := s.Messages.SeqBefore(time.Now().Add(-ago)); err != nil || got != want {
			t.Errorf("SeqBefore(%v ago) = %d, %v; want %d", ago, got, err, want)
		}
	}
}
