package handoff_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// Together the two mails are over the parse budget. If the claim kept the first open, the bubble would deadlock.
func TestAClaimDoesNotWaitForItselfOnTwoLargeMails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		inbox := s.inbox(handoff.InboxRequest{})
		large := codeMail + strings.Repeat("\n"+strings.Repeat("-", 900), 30_000)
		first, second := s.send(large, inbox.Address), s.send(large, inbox.Address)
		got := s.claim(handoff.ClaimRequest{Spec: match.Spec{Inbox: inbox.ID}, Code: &match.CodeSpec{}})
		s.wantMail(got, first)
		if got.ElapsedMs != 0 || !slices.Equal(got.AlsoMatched, []string{second.ID}) {
			t.Errorf("waited %d ms, and also matched %v", got.ElapsedMs, got.AlsoMatched)
		}
	})
}

func TestNewestRereadsAClaimedMail(t *testing.T) {
	s := newFixture(t)
	inbox := s.inbox(handoff.InboxRequest{})
	s.send(codeMail, inbox.Address)
	newest := s.send(strings.Replace(codeMail, "482913", "775201", 1), inbox.Address)
	s.send(welcomeMail, inbox.Address)
	request := handoff.ClaimRequest{Spec: match.Spec{Inbox: inbox.ID}, Code: &match.CodeSpec{}, WaitMs: ms(0)}
	for _, wantsClaimID := range []bool{true, false} {
		got, err := s.Claims.Newest(t.Context(), request)
		s.check(err)
		s.wantMail(got, newest)
		if *got.Code != "775201" || (got.ClaimID != nil) != wantsClaimID {
			t.Errorf("got %+v", got)
		}
	}
}

func TestAMailGivenBackIsFoundBehindALongSpan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		request := from(match.Spec{To: reader, After: s.Mail.Cursor()})
		mail := s.send(codeMail, reader)
		held := s.claim(request)
		for range 1100 {
			s.send("\n", "buyer@example.com")
		}
		done := s.waiting(request)
		s.check(s.Claims.Unclaim(*held.ClaimID))
		s.wantMail((<-done).Receipt, mail)
	})
}

func TestAChangeOfTagsWakesThoseWhoWaitOnIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		spec := match.Spec{To: reader, Q: "tag:ok", After: s.Mail.Cursor()}
		m := s.send(codeMail, reader)
		time.AfterFunc(time.Second, func() {
			s.check(s.Mail.Retag([]string{m.ID}, func([]string) []string { return []string{"ok"} }))
		})
		claimed := s.waiting(from(spec))
		start := time.Now()
		page, err := s.Mail.List(t.Context(), match.Where(match.Tagged("ok")), mail.ListOptions{Wait: time.Minute})
		if err != nil || len(page.Messages) != 1 || time.Since(start) != time.Second {
			t.Errorf("the list has %d mails after %v, %v", len(page.Messages), time.Since(start), err)
		}
		s.wantMail((<-claimed).Receipt, m)
	})
}

func TestClaimsInTurnSkipNoMail(t *testing.T) {
	s := newFixture(t)
	request := from(match.Spec{To: reader, About: "verification email", After: s.Mail.Cursor()})
	var sent []*message.Summary
	for range 4 {
		s.send(welcomeMail, reader)
		sent = append(sent, s.send(codeMail, reader, "archive@example.com"))
	}
	first := s.claim(request)
	s.wantMail(s.claim(request), sent[1])
	s.wantMail(s.claim(request), sent[2])
	s.check(s.Claims.Unclaim(*first.ClaimID))
	s.wantMail(s.claim(request), sent[0])
	s.wantMail(s.claim(request), sent[3])
}

func TestClaimsOfTheNewestSkipNoMail(t *testing.T) {
	s := newFixture(t)
	oldest := from(match.Spec{To: reader, About: "verification email", After: s.Mail.Cursor()})
	newest := oldest
	newest.Pick = "newest"
	var sent []*message.Summary
	for range 14 {
		sent = append(sent, s.send(codeMail, reader))
		s.send(welcomeMail, reader)
	}
	last := s.claim(newest)
	s.wantMail(s.claim(newest), sent[12])
	earlier, later := s.send(codeMail, reader), s.send(codeMail, reader)
	got := s.claim(newest)
	if s.wantMail(got, later); len(got.AlsoMatched) != 10 || got.AlsoMatched[0] != earlier.ID || got.AlsoMatched[1] != sent[11].ID {
		t.Errorf("also matched %v", got.AlsoMatched)
	}
	s.wantMail(s.claim(oldest), sent[0])
	s.wantMail(s.claim(newest), earlier)
	s.wantMail(s.claim(newest), sent[11])
	s.check(s.Claims.Unclaim(*last.ClaimID))
	s.wantMail(s.claim(newest), sent[13])
	for i := 10; i > 0; i-- {
		s.wantMail(s.claim(newest), sent[i])
	}
}

// Each mail that a claim parses costs many allocations, so they show how much it has read.
func TestClaimsOfTheNewestDoNotReadTheSameMailAgain(t *testing.T) {
	for name, sendsAhead := range map[string]bool{"a backlog": true, "one mail at a time": false} {
		s := newFixture(t)
		request := from(match.Spec{To: reader, About: "verification email", After: s.Mail.Cursor()})
		request.Pick = "newest"
		send := func() {
			s.send("Subject: Hello\n\nThe verification team says hello.", reader)
			s.send(codeMail, reader)
		}
		for i := 0; sendsAhead && i < 120; i++ {
			send()
		}
		claim := func() {
			if !sendsAhead {
				send()
			}
			s.claim(request)
		}
		first := fewestAllocations(claim)
		testing.AllocsPerRun(70, claim)
		if last := fewestAllocations(claim); last > 2*first {
			t.Errorf("%s: the first claims take %.0f allocations, and the last %.0f", name, first, last)
		}
	}
}

// fewestAllocations takes the best of several runs, since the indexer allocates in the background.
func fewestAllocations(do func()) float64 {
	var counts []float64
	for range 10 {
		counts = append(counts, testing.AllocsPerRun(1, do))
	}
	return slices.Min(counts)
}
