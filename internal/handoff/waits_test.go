package handoff_test

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
)

func TestARunShowsWaitingAndAbandonedClaims(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		inbox := s.inbox(handoff.InboxRequest{Run: "ci"})
		waits := func() []handoff.Wait {
			synctest.Wait()
			h, err := s.Runs.History(t.Context(), "CI")
			s.check(err)
			return h.Waits
		}
		ctx, hangUp := context.WithCancel(t.Context())
		go func() {
			_, _ = s.Claims.Claim(ctx, handoff.ClaimRequest{Spec: match.Spec{Inbox: inbox.ID}, Test: "gives up"})
		}()
		if got := waits(); len(got) != 1 || got[0].Inbox != inbox.Address || got[0].WaitMs != 30_000 || !got[0].AbandonedAt.IsZero() {
			t.Errorf("while waiting: %+v", got)
		}
		hangUp()
		synctest.Wait()
		done := s.waiting(from(match.Spec{Inbox: inbox.ID}))
		s.send(codeMail, inbox.Address)
		<-done
		if got := waits(); len(got) != 1 || got[0].Test != "gives up" || got[0].AbandonedAt.IsZero() {
			t.Errorf("afterwards: %+v", got)
		}
	})
}
