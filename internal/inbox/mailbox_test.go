package inbox_test

import (
	"context"
	"errors"
	"regexp"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/inbox/inboxtest"
	"github.com/catcher-mail/catcher/internal/match"
)

func TestGeneratedAddresses(t *testing.T) {
	s := newScene(t)
	request := inbox.MailboxRequest{Label: "Crème 123456 <b>sign-up", Key: "once"}
	box := s.mailbox(request)
	if !regexp.MustCompile(`^creme-b-sign-up-[a-z]+@inbox\.example\.com$`).MatchString(box.Address) || box.ExpiresAt != nil {
		t.Errorf("got %+v", box)
	}
	if again, other := s.mailbox(request), s.mailbox(inbox.MailboxRequest{Label: request.Label}); again.ID != box.ID || other.Address == box.Address {
		t.Errorf("a repeat got %s and a new request %s", again.Address, other.Address)
	}
}

func TestALeaseGoesToOneHolderAtATimeInOrder(t *testing.T) {
	s := newScene(t)
	first := s.mailbox(inbox.MailboxRequest{Address: reader})
	_, err := s.NewMailbox(t.Context(), inbox.MailboxRequest{Address: "READER+signup@example.com"})
	s.wantRefusal(err, "inbox_leased")

	granted := make(chan inbox.Mailbox)
	labels := []string{"second", "third", "fourth"}
	for _, label := range labels {
		ctx := inboxtest.NoticeWaiting(t.Context())
		go func() {
			box, _ := s.NewMailbox(ctx, inbox.MailboxRequest{Address: reader, Label: label, WaitMs: 60_000})
			granted <- box
		}()
		<-ctx.Waiting
	}
	s.send(codeMail, reader)
	waiting := s.waiting(from(match.Spec{Inbox: reader, Subject: "Welcome"}))
	s.check(s.EndMailbox(first.ID))
	s.wantRefusal((<-waiting).err, "lease_ended")

	for _, label := range labels {
		box := <-granted
		if got := s.claim(from(match.Spec{Inbox: box.ID})); *box.Label != label || got.Verdict != match.NoDelivery {
			t.Errorf("%s got the lease before %s, and was told %s", *box.Label, label, got.Verdict)
		}
		s.check(s.EndMailbox(box.ID))
	}
	_, err = s.Trigger(first.ID)
	s.wantRefusal(err, "lease_ended")
	_, err = s.Trigger("nobody@example.com")
	s.wantRefusal(err, "unknown_inbox")
}

func TestAnUnusedLeaseRunsOutForTheNextInLine(t *testing.T) {
	s := newScene(t)
	first := s.mailbox(inbox.MailboxRequest{Address: reader, TTLMs: ms(20), Run: "old"})
	s.mailbox(inbox.MailboxRequest{Address: reader, WaitMs: 60_000})
	_, err := s.Renew(first.ID)
	s.wantRefusal(err, "lease_ended")
	if mail := s.send(codeMail, reader); len(mail.Runs) != 0 {
		t.Errorf("the mail joined %v", mail.Runs)
	}
}

func TestWaitingKeepsALeaseAndGivesBackWhatItDidNotNeed(t *testing.T) {
	s := newScene(t)
	box := s.mailbox(inbox.MailboxRequest{Address: reader, TTLMs: ms(30_000)})
	left := func() time.Duration {
		box, err := s.Mailbox(box.ID)
		s.check(err)
		return time.Until(box.ExpiresAt.Time)
	}
	done := s.waiting(from(match.Spec{Inbox: box.ID}))
	if left() < time.Minute {
		t.Errorf("while waiting for a minute, %v is left", left())
	}
	s.send(codeMail, reader)
	if <-done; left() > 30*time.Second {
		t.Errorf("after the wait, %v is left", left())
	}
}

func TestAnInboxKeyIsForOneRequest(t *testing.T) {
	s := newScene(t)
	s.mailbox(inbox.MailboxRequest{Address: reader, Run: "ci", Key: "once"})
	for _, other := range []inbox.MailboxRequest{{}, {Address: "buyer@example.com"}, {Address: reader, Run: "other"}} {
		other.Key = "once"
		_, err := s.NewMailbox(t.Context(), other)
		s.wantRefusal(err, "idempotency_key_reused")
	}
}

func TestEveryUseRenewsALease(t *testing.T) {
	const ttl = time.Minute
	for name, use := range map[string]func(s scene){
		"finding mail to delete": func(s scene) {
			_, err := s.IDs(s.t.Context(), match.Filter{Inbox: reader})
			s.check(err)
		},
		"setting a fault": func(s scene) {
			_, err := s.AddFault(inbox.FaultRequest{Inbox: reader, Reply: 451})
			s.check(err)
		},
		"following": func(s scene) {
			feed, err := s.Follow(match.Filter{Inbox: reader}, inbox.FeedOptions{})
			s.check(err)
			defer feed.Close()
			ctx, cancel := context.WithTimeout(s.t.Context(), 5*ttl)
			defer cancel()
			if _, err := feed.Next(ctx); !errors.Is(err, context.DeadlineExceeded) {
				s.t.Fatal(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newScene(t)
				s.mailbox(inbox.MailboxRequest{Address: reader, TTLMs: ms(ttl.Milliseconds())})
				time.Sleep(ttl * 3 / 4)
				use(s)
				time.Sleep(ttl / 3)
				_, err := s.Mailbox(reader)
				s.check(err)
			})
		})
	}
}
