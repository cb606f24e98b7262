package mail_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

const codeMail = "Subject: Confirm\n\nYour code is 482913."

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func seqs(page mail.Page) (all []int64) {
	for _, m := range page.Messages {
		all = append(all, m.Seq)
	}
	return all
}

func TestNothingIsStoredUntilCommit(t *testing.T) {
	mails := servicetest.New(t).Mail
	incoming, err := mails.Receive(strings.NewReader("To: a+promo@example.com\r\nX-Run-Id: ci\r\nSubject: Hi\r\n\r\n"))
	check(t, err)
	defer incoming.Close()
	if stored, _ := mails.Counts(); stored != 0 || incoming.Head.Subject != "Hi" {
		t.Errorf("%d stored, with the subject %q", stored, incoming.Head.Subject)
	}
	m, err := mails.Commit(incoming, message.Envelope{}, message.Session{})
	check(t, err)
	if got := fmt.Sprint(m.Envelope.To, m.Runs, m.Tags, mails.Stats().Accepted); got != "[a+promo@example.com] [ci] [promo] 1" {
		t.Errorf("got %s", got)
	}
}

func TestErrorsHaveANameAndACause(t *testing.T) {
	mails := servicetest.NewWith(t, service.Options{MaxSize: 5}).Mail
	if _, err := mails.Receive(strings.NewReader("123456")); !errors.Is(err, mail.ErrTooLarge) || problem.From(err).Name != "too_large" {
		t.Errorf("a mail over the limit: %v", err)
	}
	if _, err := mails.Open(t.Context(), "nothing"); !errors.Is(err, mail.ErrNotFound) || problem.From(err).Name != "unknown_message" {
		t.Errorf("an unknown ID: %v", err)
	}
}

func TestListPagesAndCounts(t *testing.T) {
	services := servicetest.New(t)
	var sent []*message.Summary
	for i := range 6 {
		sent = append(sent, servicetest.Deliver(t, services, codeMail, fmt.Sprintf("r%d@example.com", i%2)))
	}
	check(t, services.Mail.SetRead([]string{sent[0].ID}, true))
	odd := match.Where(match.To("r0@example.com"))
	for _, tt := range []struct {
		filter  match.Filter
		options mail.ListOptions
		want    []int64
		cursor  *message.Summary
		counts  string
	}{
		{odd, mail.ListOptions{}, []int64{5, 3, 1}, sent[5], ""},
		{odd, mail.ListOptions{Oldest: true, Limit: 2}, []int64{1, 3}, sent[2], ""},
		{odd, mail.ListOptions{Oldest: true, Before: sent[4].Cursor}, []int64{1, 3}, sent[3], ""},
		{odd, mail.ListOptions{Skip: 1, Limit: 1, Count: true}, []int64{3}, sent[5], "3 2"},
		{match.Filter{}, mail.ListOptions{Skip: 4, Limit: 1, Count: true}, []int64{2}, sent[5], "6 5"},
	} {
		page, err := services.Mail.List(t.Context(), tt.filter, tt.options)
		check(t, err)
		if !slices.Equal(seqs(page), tt.want) || page.Cursor != tt.cursor.Cursor || page.Messages[0].Preview.Code != "482913" {
			t.Errorf("%+v: %v, then %s", tt.options, seqs(page), page.Cursor)
		}
		if counts := fmt.Sprint(page.Matches, page.Unread); tt.options.Count && counts != tt.counts {
			t.Errorf("%+v: counts %s, want %s", tt.options, counts, tt.counts)
		}
	}
}

func TestAWaitingListAnswersWhenItsMailComes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		services := servicetest.New(t)
		time.AfterFunc(time.Second, func() { servicetest.Deliver(t, services, "Subject: Welcome\n\n") })
		time.AfterFunc(2*time.Second, func() { servicetest.Deliver(t, services, codeMail) })
		start := time.Now()
		page, err := services.Mail.List(t.Context(), match.Where(match.Subject.Includes("Confirm")), mail.ListOptions{Wait: time.Minute})
		if err != nil || !slices.Equal(seqs(page), []int64{2}) || time.Since(start) != 2*time.Second {
			t.Errorf("got %v after %v, %v", seqs(page), time.Since(start), err)
		}
	})
}

func TestAFeedMissesNoMailAndReportsChanges(t *testing.T) {
	services := servicetest.New(t)
	old := servicetest.Deliver(t, services, codeMail)
	feed, err := services.Mail.Follow(match.Filter{}, mail.FeedOptions{Changes: true})
	check(t, err)
	defer feed.Close()
	const count = 150 // more than one batch
	for range count {
		servicetest.Deliver(t, services, codeMail)
	}
	_, err = services.Mail.Delete([]string{old.ID}, "a test")
	check(t, err)

	var deleted []string
	for next := old.Seq + 1; next <= old.Seq+count; {
		events, err := feed.Next(t.Context())
		check(t, err)
		for _, e := range events {
			if e.Type == event.Deleted {
				deleted = append(deleted, e.IDs...)
				continue
			}
			if e.Message.Seq != next {
				t.Fatalf("got mail %d, want %d", e.Message.Seq, next)
			}
			next++
		}
	}
	if !slices.Equal(deleted, []string{old.ID}) {
		t.Errorf("deleted %v", deleted)
	}
}
