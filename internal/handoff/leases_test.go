package handoff_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
)

func TestTheNextHolderWaitsOutTheQuietTime(t *testing.T) {
	const second = time.Second
	settle := func(s fixture) {
		s.send(codeMail, reader)
		s.claim(from(match.Spec{Inbox: reader}))
	}
	for _, tt := range []struct {
		name    string
		lease   handoff.InboxRequest
		during  func(s fixture)
		expires bool
		mailAt  []time.Duration
		opens   time.Duration
	}{
		{name: "unsettled", opens: 5 * second},
		{name: "its own quiet time", lease: handoff.InboxRequest{QuietMs: ms(2000)}, opens: 2 * second},
		{name: "no quiet time", lease: handoff.InboxRequest{QuietMs: ms(0)}},
		{name: "after a claim", during: settle},
		{name: "after an expectation", during: func(s fixture) { s.expect(handoff.ExpectRequest{Spec: match.Spec{Inbox: reader}}) }},
		{name: "after a failed claim", during: func(s fixture) { s.claim(from(match.Spec{Inbox: reader})) }, opens: 5 * second},
		{name: "triggered after a claim", during: func(s fixture) {
			settle(s)
			_, _ = s.Inboxes.Trigger(reader)
		}, opens: 5 * second},
		{name: "expired", lease: handoff.InboxRequest{TTLMs: ms(1000)}, expires: true, opens: 4 * second},
		{name: "the mail comes", mailAt: []time.Duration{second}, opens: 1500 * time.Millisecond},
		{name: "two mails come", mailAt: []time.Duration{second, 1400 * time.Millisecond}, opens: 1900 * time.Millisecond},
	} {
		runInBubble(t, tt.name, func(t *testing.T) {
			s := newFixture(t)
			tt.lease.Address = reader
			tt.lease.Run = "old"
			old := s.inbox(tt.lease)
			if tt.during != nil {
				tt.during(s)
			}
			if tt.expires {
				time.Sleep(second)
			} else {
				s.check(s.Inboxes.End(old.ID))
			}
			for _, at := range tt.mailAt {
				time.AfterFunc(at, func() { s.send(codeMail, reader) })
			}

			start := time.Now()
			next := s.inbox(handoff.InboxRequest{Address: reader})
			if waited := time.Since(start); waited != tt.opens {
				t.Errorf("waited %v, want %v", waited, tt.opens)
			}
			if got := s.claim(from(match.Spec{Inbox: next.ID})); got.Verdict != verdict.NoDelivery {
				t.Errorf("the next holder was told %s", got.Explanation)
			}
			report, err := s.Runs.Report(t.Context(), "old")
			s.check(err)
			if len(report.Late) != len(tt.mailAt) || len(tt.mailAt) > 0 && report.Late[0].LateByMs != 1000 {
				t.Errorf("late mail: %+v", report.Late)
			}
		})
	}
}

func TestTheQuietTimeIsNotTakenFromAQueuedRequestsWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		s.check(s.Inboxes.End(s.inbox(handoff.InboxRequest{Address: reader}).ID))
		go func() {
			second := s.inbox(handoff.InboxRequest{Address: reader})
			time.Sleep(900 * time.Millisecond)
			s.check(s.Inboxes.End(second.ID))
		}()
		synctest.Wait()
		start := time.Now()
		s.inbox(handoff.InboxRequest{Address: reader, WaitMs: 1000})
		if waited := time.Since(start); waited != 10_900*time.Millisecond {
			t.Errorf("waited %v", waited)
		}
		_, err := s.Inboxes.Create(t.Context(), handoff.InboxRequest{Address: reader, WaitMs: 1000})
		if s.wantProblem(err, "inbox_leased"); !strings.Contains(err.Error(), "after 1000 ms in the queue") {
			t.Errorf("got %v", err)
		}
	})
}

func TestMailAcceptedUnderALeaseStaysThatLeases(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		old := s.inbox(handoff.InboxRequest{Address: reader, Run: "old"})
		finish := s.begin(reader)
		s.check(s.Inboxes.End(old.ID))
		next := from(match.Spec{Inbox: s.inbox(handoff.InboxRequest{Address: reader, Run: "next"}).ID})
		if got := s.claim(next); got.Verdict != verdict.NoDelivery {
			t.Errorf("while it is open, the next holder is told %s", got.Explanation)
		}
		slow := finish(codeMail)
		if got := s.claim(next); got.Verdict != verdict.NoDelivery || !slices.Equal(slow.Runs, []string{"old"}) {
			t.Errorf("it joined %v, and the next holder is told %s", slow.Runs, got.Explanation)
		}
		own := s.begin(reader)(codeMail)
		s.wantMail(s.claim(next), own)
	})
}

func TestAnInboxOnAChosenDomain(t *testing.T) {
	s := newFixture(t)
	if got := s.inbox(handoff.InboxRequest{Domain: " @Corp.Example"}); !strings.HasSuffix(got.Address, "@corp.example") {
		t.Errorf("got %s", got.Address)
	}
	for _, request := range []handoff.InboxRequest{{Domain: "a b"}, {Domain: "a@b.example"}, {Domain: "a..b"}, {Domain: "b.example", Address: reader}} {
		_, err := s.Inboxes.Create(t.Context(), request)
		s.wantProblem(err, "bad_domain")
	}
}

func TestRetentionSparesAnInboxInUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "mail.db")
		services, _ := servicetest.Open(t, path, service.Options{}, store.Retention{MaxMessages: 1, MaxBytes: 1 << 20})
		s := fixture{services, t}
		idle, used := s.inbox(handoff.InboxRequest{}), s.inbox(handoff.InboxRequest{})
		time.Sleep(2 * store.InboxIdleTime)
		fresh := s.inbox(handoff.InboxRequest{})
		done := s.waiting(from(match.Spec{Inbox: used.ID}))
		time.Sleep(time.Second)
		for range 1000 {
			s.send(welcomeMail, "buyer@example.com")
		}
		m := s.send(codeMail, used.Address)
		s.wantMail((<-done).Receipt, m)
		_, err := s.Inboxes.Get(fresh.ID)
		s.check(err)
		_, err = s.Inboxes.Get(idle.ID)
		s.wantProblem(err, "unknown_inbox")
	})
}

func TestDeletingARunKeepsItsLateMailFromTheNextHolder(t *testing.T) {
	for name, released := range map[string]bool{"released": true, "still held": false} {
		runInBubble(t, name, func(t *testing.T) {
			s := newFixture(t)
			old := s.inbox(handoff.InboxRequest{Address: reader, Run: "old"})
			if released {
				s.check(s.Inboxes.End(old.ID))
			}
			s.check(s.Runs.Delete(t.Context(), "old", "a test"))
			time.AfterFunc(time.Second, func() { s.send(codeMail, reader) })
			next := s.inbox(handoff.InboxRequest{Address: reader})
			time.Sleep(2 * time.Second)
			if got := s.claim(from(match.Spec{Inbox: next.ID})); got.Verdict != verdict.NoDelivery {
				t.Errorf("the next holder gets %s", got.Verdict)
			}
			_, err := s.Runs.Report(t.Context(), "old")
			s.wantProblem(err, "unknown_run")
		})
	}
}

func TestMailFromBeforeATriggerDoesNotCountForMinCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		inbox := s.inbox(handoff.InboxRequest{Address: reader})
		s.send(codeMail, reader)
		done := s.waiting(handoff.ClaimRequest{Spec: match.Spec{Inbox: inbox.ID}, MinCount: 2, Pick: "newest"})
		_, err := s.Inboxes.Trigger(inbox.ID)
		s.check(err)
		s.send(codeMail, reader)
		synctest.Wait()
		second := s.send(codeMail, reader)
		s.wantMail((<-done).Receipt, second)
	})
}
