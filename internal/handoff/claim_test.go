package handoff_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/verdict"
)

func TestAWaitingClaimGetsItsMailWithCodeAndLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		inbox := s.inbox(handoff.InboxRequest{})
		done := s.waiting(handoff.ClaimRequest{Spec: match.Spec{Inbox: inbox.ID, About: "verification email"}, Test: "signs up", Attempt: new(2)})
		s.send(welcomeMail, inbox.Address)
		s.send(codeMail, "other@example.com")
		mail := s.send(codeMail, strings.ToUpper(inbox.Address))

		got := <-done
		s.check(got.err)
		s.wantMail(got.Receipt, mail)
		if *got.Code != "482913" || *got.VerificationURL != "https://app.example.com/confirm?token=abc" || *got.Inbox != inbox.Address ||
			*got.Test != "signs up" || *got.Attempt != 2 || got.InWindow != 3 || got.QueuedAt.String() != "2027-01-02T15:04:05.000Z" ||
			!strings.Contains(*got.MatchReason, "about") {
			t.Errorf("receipt: %+v", got.Receipt)
		}
	})
}

func TestThirtyClaimersGetTenDifferentMails(t *testing.T) {
	s := newFixture(t)
	request := from(match.Spec{To: reader, After: s.Mail.Cursor()})
	for range 10 {
		s.send(codeMail, reader)
	}
	var mu sync.Mutex
	var claimers sync.WaitGroup
	var got []string
	for range 30 {
		claimers.Go(func() {
			receipt := s.claim(request)
			mu.Lock()
			defer mu.Unlock()
			if receipt.MessageID != nil {
				got = append(got, *receipt.MessageID)
			} else if receipt.Verdict != verdict.AlreadyClaimed {
				t.Errorf("a loser was told %s", receipt.Verdict)
			}
		})
	}
	claimers.Wait()
	if slices.Sort(got); len(got) != 10 || len(slices.Compact(got)) != 10 {
		t.Errorf("claimed %v", got)
	}
}

func TestEachRecipientHasACopyToClaim(t *testing.T) {
	s := newFixture(t)
	after := s.Mail.Cursor()
	mail := s.send(codeMail, "a@example.com", "b@example.com", "A@example.com", "c@example.org")
	for _, step := range []struct {
		to   string
		want verdict.Verdict
	}{
		{"a@example.com", verdict.Claimed}, {"a@example.com", verdict.AlreadyClaimed}, {"", verdict.AlreadyClaimed},
		{"*@example.com", verdict.AlreadyClaimed}, {"b@example.com", verdict.Claimed}, {"*@example.org", verdict.Claimed},
	} {
		if got := s.claim(from(match.Spec{To: step.to, After: after})); got.Verdict != step.want {
			t.Errorf("claim of %s for %q: %s, want %s", mail.ID, step.to, got.Verdict, step.want)
		}
	}
}

func TestAMailForNobodyIsClaimedOnce(t *testing.T) {
	s := newFixture(t)
	request := from(match.Spec{After: s.Mail.Cursor()})
	mail := s.send(codeMail)
	s.wantMail(s.claim(request), mail)
	if got := s.claim(request); got.Verdict != verdict.AlreadyClaimed {
		t.Errorf("second claim: %s", got.Verdict)
	}
}

func TestResendWaitsForTheSecondMail(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		spec := match.Spec{Inbox: s.inbox(handoff.InboxRequest{Address: reader}).ID}
		first := s.send(codeMail, reader)
		s.wantMail(s.claim(from(spec)), first)

		done := s.waiting(handoff.ClaimRequest{Spec: spec, MinCount: 2, Pick: "newest", Code: &match.CodeSpec{Length: 6}})
		s.send(welcomeMail, reader)
		second := s.send(strings.Replace(codeMail, "482913", "775201", 1), reader)
		got := <-done
		if s.wantMail(got.Receipt, second); *got.Code != "775201" {
			t.Errorf("code = %s", *got.Code)
		}
	})
}

func TestPickAndAlsoMatched(t *testing.T) {
	s := newFixture(t)
	spec := match.Spec{After: s.Mail.Cursor()}
	a, b, c := s.send(codeMail, reader), s.send(codeMail, reader), s.send(codeMail, reader)
	got := s.claim(handoff.ClaimRequest{Spec: spec, Pick: "newest"})
	if s.wantMail(got, c); !slices.Equal(got.AlsoMatched, []string{b.ID, a.ID}) {
		t.Errorf("alsoMatched = %v", got.AlsoMatched)
	}
	s.wantMail(s.claim(from(spec)), a)
}

func TestReleaseWakesAWaitingClaim(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		request := from(match.Spec{To: reader, After: s.Mail.Cursor()})
		mail := s.send(codeMail, reader)
		held := s.claim(request)
		done := s.waiting(request)
		s.check(s.Claims.Unclaim(*held.ClaimID))
		s.wantMail((<-done).Receipt, mail)
		s.wantProblem(s.Claims.Unclaim(*held.ClaimID), "unknown_claim")
	})
}

func TestARepeatedKeyGetsTheSameReceipt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		inbox := s.inbox(handoff.InboxRequest{})
		request := handoff.ClaimRequest{Spec: match.Spec{Inbox: inbox.ID}, Key: "once", Code: &match.CodeSpec{}}
		if failed := s.claim(request); failed.Verdict != verdict.NoDelivery {
			t.Fatalf("verdict = %s", failed.Verdict)
		}
		one, other := s.waiting(request), s.waiting(request)
		first := s.send(codeMail, inbox.Address)
		receipts := []*handoff.Receipt{(<-one).Receipt, (<-other).Receipt}
		second := s.send(codeMail, inbox.Address)
		receipts = append(receipts, s.claim(request))

		s.wantMail(s.claim(from(request.Spec)), second)
		changed := request
		changed.Subject = "Confirm"
		_, err := s.Claims.Claim(t.Context(), changed)
		s.wantProblem(err, "idempotency_key_reused")

		s.check(s.Inboxes.End(inbox.ID))
		for _, receipt := range append(receipts, s.claim(request)) {
			if s.wantMail(receipt, first); *receipt.ClaimID != *receipts[0].ClaimID {
				t.Errorf("claim %s is not %s", *receipt.ClaimID, *receipts[0].ClaimID)
			}
		}
	})
}

func TestACallerThatHungUpTakesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		request := from(match.Spec{To: reader, After: s.Mail.Cursor()})
		ctx, hangUp := context.WithCancel(t.Context())
		done := make(chan error)
		go func() { _, err := s.Claims.Claim(ctx, request); done <- err }()
		synctest.Wait()
		hangUp()
		mail := s.send(codeMail, reader)
		if err := <-done; !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		s.wantMail(s.claim(request), mail)
	})
}

func TestBoundaries(t *testing.T) {
	s := newFixture(t)
	_, err := s.Claims.Claim(t.Context(), from(match.Spec{To: reader}))
	s.wantProblem(err, "no_boundary")

	inbox := s.inbox(handoff.InboxRequest{Address: reader})
	early := s.send(codeMail, reader)
	triggered, err := s.Inboxes.Trigger(reader)
	s.check(err)
	late := s.send(codeMail, reader)
	got := s.claim(from(match.Spec{Inbox: inbox.ID}))
	if s.wantMail(got, late); !got.TriggeredAt.Equal(triggered.TriggeredAt.Time) {
		t.Errorf("triggeredAt = %v", got.TriggeredAt)
	}
	s.wantMail(s.claim(from(match.Spec{To: reader, Since: early.ReceivedAt.Format(time.RFC3339Nano)})), early)
}

func TestWithAnInboxARunOnlyFilesTheReceipt(t *testing.T) {
	s := newFixture(t)
	inbox := s.inbox(handoff.InboxRequest{})
	before := s.send(codeMail, inbox.Address)
	s.wantMail(s.claim(from(match.Spec{Inbox: inbox.ID, Run: "ci-7"})), before)
	if after := s.send(codeMail, inbox.Address); len(before.Runs) != 0 || !slices.Equal(after.Runs, []string{"ci-7"}) {
		t.Errorf("runs before %v, after %v", before.Runs, after.Runs)
	}
	if got := s.claim(from(match.Spec{Inbox: inbox.ID})); *got.RunID != "ci-7" {
		t.Errorf("runId = %s", *got.RunID)
	}
}
