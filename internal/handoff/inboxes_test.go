package handoff_test

import (
	"regexp"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/verdict"
)

func TestGeneratedAddresses(t *testing.T) {
	s := newFixture(t)
	request := handoff.InboxRequest{Label: "Crème 123456 <b>sign-up", Key: "once"}
	inbox := s.inbox(request)
	if !regexp.MustCompile(`^creme-b-sign-up-[a-z]+@inbox\.example\.com$`).MatchString(inbox.Address) || inbox.ExpiresAt != nil {
		t.Errorf("got %+v", inbox)
	}
	if again, other := s.inbox(request), s.inbox(handoff.InboxRequest{Label: request.Label}); again.ID != inbox.ID || other.Address == inbox.Address {
		t.Errorf("a repeat got %s and a new request %s", again.Address, other.Address)
	}
}

func TestALeaseGoesToOneHolderAtATimeInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		first := s.inbox(handoff.InboxRequest{Address: reader})
		_, err := s.Inboxes.Create(t.Context(), handoff.InboxRequest{Address: "READER+signup@example.com"})
		s.wantProblem(err, "inbox_leased")

		granted := make(chan handoff.Inbox)
		labels := []string{"second", "third", "fourth"}
		for _, label := range labels {
			go func() {
				inbox, _ := s.Inboxes.Create(t.Context(), handoff.InboxRequest{Address: reader, Label: label, WaitMs: 60_000})
				granted <- inbox
			}()
			synctest.Wait()
		}
		s.send(codeMail, reader)
		waiting := s.waiting(from(match.Spec{Inbox: reader, Subject: "Welcome"}))
		s.check(s.Inboxes.End(first.ID))
		s.wantProblem((<-waiting).err, "lease_ended")

		for _, label := range labels {
			inbox := <-granted
			if got := s.claim(from(match.Spec{Inbox: inbox.ID})); *inbox.Label != label || got.Verdict != verdict.NoDelivery {
				t.Errorf("%s got the lease before %s, and was told %s", *inbox.Label, label, got.Verdict)
			}
			s.check(s.Inboxes.End(inbox.ID))
		}
		_, err = s.Inboxes.Trigger(first.ID)
		s.wantProblem(err, "lease_ended")
		_, err = s.Inboxes.Trigger("nobody@example.com")
		s.wantProblem(err, "unknown_inbox")
	})
}

func TestAnUnusedLeaseRunsOutForTheNextInLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		first := s.inbox(handoff.InboxRequest{Address: reader, TTLMs: ms(20), Run: "old"})
		s.inbox(handoff.InboxRequest{Address: reader, WaitMs: 60_000})
		_, err := s.Inboxes.Renew(first.ID)
		s.wantProblem(err, "lease_ended")
		if mail := s.send(codeMail, reader); len(mail.Runs) != 0 {
			t.Errorf("the mail joined %v", mail.Runs)
		}
	})
}

func TestWaitingKeepsALeaseAndGivesBackWhatItDidNotNeed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		inbox := s.inbox(handoff.InboxRequest{Address: reader, TTLMs: ms(30_000)})
		left := func() time.Duration {
			inbox, err := s.Inboxes.Get(inbox.ID)
			s.check(err)
			return time.Until(inbox.ExpiresAt.Time)
		}
		done := s.waiting(from(match.Spec{Inbox: inbox.ID}))
		if left() < time.Minute {
			t.Errorf("while waiting for a minute, %v is left", left())
		}
		s.send(codeMail, reader)
		if <-done; left() > 30*time.Second {
			t.Errorf("after the wait, %v is left", left())
		}
	})
}

func TestAnInboxKeyIsForOneRequest(t *testing.T) {
	s := newFixture(t)
	s.inbox(handoff.InboxRequest{Address: reader, Run: "ci", Key: "once"})
	for _, other := range []handoff.InboxRequest{{}, {Address: "buyer@example.com"}, {Address: reader, Run: "other"}} {
		other.Key = "once"
		_, err := s.Inboxes.Create(t.Context(), other)
		s.wantProblem(err, "idempotency_key_reused")
	}
}

func TestEveryUseRenewsALease(t *testing.T) {
	const ttl = time.Minute
	for name, use := range map[string]func(s fixture){
		"a claim": func(s fixture) { s.claim(from(match.Spec{Inbox: reader})) },
		"a request for its mail": func(s fixture) {
			_, done, err := s.Inboxes.Use(match.Filter{Inbox: reader}, 0)
			s.check(err)
			done()
		},
		"a feed": func(s fixture) {
			_, done, err := s.Inboxes.UseUntilDone(match.Filter{Inbox: reader})
			s.check(err)
			time.Sleep(5 * ttl)
			done()
		},
	} {
		runInBubble(t, name, func(t *testing.T) {
			s := newFixture(t)
			s.inbox(handoff.InboxRequest{Address: reader, TTLMs: ms(ttl.Milliseconds())})
			time.Sleep(ttl * 3 / 4)
			use(s)
			time.Sleep(ttl / 3)
			_, err := s.Inboxes.Get(reader)
			s.check(err)

			time.Sleep(ttl)
			_, err = s.Inboxes.Get(reader)
			s.wantProblem(err, "lease_ended")
		})
	}
}
