package handoff_test

import (
	"testing"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
)

func TestAKeyGivesNoSecondMailOnceItsFirstIsDeleted(t *testing.T) {
	s := newFixture(t)
	request := handoff.ClaimRequest{Spec: match.Spec{Inbox: s.inbox(handoff.InboxRequest{Address: reader}).ID}, Key: "once"}
	first := s.send(codeMail, reader)
	s.wantMail(s.claim(request), first)
	s.delete(first)
	s.check(s.Mail.DeleteAll(t.Context(), "a test"))
	s.send(codeMail, reader)
	s.wantMail(s.claim(request), first)
}

func TestAKeyGivesNoOldAnswerToADifferentRequest(t *testing.T) {
	s := newFixture(t)
	lease := s.inbox(handoff.InboxRequest{Address: reader})
	request := handoff.ClaimRequest{Spec: match.Spec{Inbox: reader}, Key: "once", WaitMs: ms(0)}
	first := s.send(codeMail, reader)
	s.claim(request)
	s.send(codeMail, reader)
	for _, change := range []func(*handoff.ClaimRequest){
		func(r *handoff.ClaimRequest) { r.MinCount = 2 },
		func(r *handoff.ClaimRequest) { r.Pick = "newest" },
		func(r *handoff.ClaimRequest) { r.Test = "another" },
		func(r *handoff.ClaimRequest) { r.Attempt = new(2) },
	} {
		changed := request
		change(&changed)
		_, err := s.Claims.Claim(t.Context(), changed)
		s.wantProblem(err, "idempotency_key_reused")
	}
	spelledOut := request
	spelledOut.Pick, spelledOut.MinCount = "oldest", 1
	s.wantMail(s.claim(spelledOut), first)

	s.check(s.Inboxes.End(lease.ID))
	s.inbox(handoff.InboxRequest{Address: reader})
	_, err := s.Claims.Claim(t.Context(), request)
	s.wantProblem(err, "idempotency_key_reused")
}

func TestAKeyGivesNoLeaseWithAnotherQuietTime(t *testing.T) {
	s := newFixture(t)
	s.inbox(handoff.InboxRequest{Address: reader, Key: "once", QuietMs: ms(0)})
	_, err := s.Inboxes.Create(t.Context(), handoff.InboxRequest{Address: reader, Key: "once", QuietMs: ms(9000)})
	s.wantProblem(err, "idempotency_key_reused")
}
