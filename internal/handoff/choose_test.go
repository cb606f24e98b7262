package handoff_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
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
