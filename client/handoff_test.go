package client

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestHandoffSkipsALateMail(t *testing.T) {
	s := start(t, nil)
	actions := 0
	sendBothTheSecondTime := func(context.Context) error {
		actions++
		if actions == 2 {
			s.deliver("111222")
			s.deliver("902741")
		}
		return nil
	}
	budget := Budget{Total: 30 * time.Second, MaxAttempts: 30}
	h := must(s.in.Handoff(t.Context(), budget, ClaimOptions{}, sendBothTheSecondTime))
	if h.Code != "902741" || h.MayBeLate || len(h.LateMessageIDs) != 1 {
		t.Errorf("code %q, MayBeLate %t, late mails %v", h.Code, h.MayBeLate, h.LateMessageIDs)
	}
	_, err := s.in.Code(t.Context(), ClaimOptions{Wait: NoWait})
	if as[*HandoffError](t, err).Verdict != AlreadyClaimed {
		t.Errorf("the late mail is still free: %v", err)
	}
}

func TestHandoffUsesItsWholeBudgetAfterAMismatch(t *testing.T) {
	s := start(t, nil)
	budget := Budget{Total: 2 * time.Second, MaxAttempts: 4}
	began := time.Now()
	h, err := s.in.Handoff(t.Context(), budget, ClaimOptions{Filter: Filter{Subject: "invoice"}},
		s.sendAction("481516"))
	if as[*HandoffError](t, err).Verdict != FilterMismatch || len(h.Attempts) != 1 {
		t.Errorf("%d attempts: %v", len(h.Attempts), err)
	}
	if took := time.Since(began); took < budget.Total/2 {
		t.Errorf("gave up after %s", took)
	}
}

func TestHandoffTriggersFirst(t *testing.T) {
	s := start(t, nil)
	s.deliver("111222")
	h := must(s.in.Handoff(t.Context(), Budget{}, ClaimOptions{}, s.sendAction("481516")))
	if h.Code != "481516" {
		t.Errorf("code = %q", h.Code)
	}
}

func TestHandoffEndsWithinItsTotal(t *testing.T) {
	s := start(t, nil)
	sendNothing := func(context.Context) error { return nil }
	h, err := s.in.Handoff(t.Context(), Budget{Total: 2 * time.Second, MaxAttempts: 2}, ClaimOptions{}, sendNothing)
	if as[*HandoffError](t, err).Verdict != NoDelivery || len(h.Attempts) != 2 || h.Attempt != 2 {
		t.Errorf("%d attempts: %v", len(h.Attempts), err)
	}

	hang := func(ctx context.Context) error {
		<-ctx.Done()
		return nil
	}
	_, err = s.in.Handoff(t.Context(), Budget{Total: 50 * time.Millisecond}, ClaimOptions{}, hang)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("after an action that used the whole budget: %v", err)
	}
}

func TestHandoffStopsAtTheActionsError(t *testing.T) {
	s := start(t, nil)
	actionErr := &HandoffError{Verdict: NoDelivery, Receipt: &Receipt{Retryable: true}}
	actions := 0
	h, err := s.in.Handoff(t.Context(), Budget{MaxAttempts: 3}, ClaimOptions{}, func(context.Context) error {
		actions++
		return actionErr
	})
	if !errors.Is(err, actionErr) || actions != 1 || h.Receipt != nil {
		t.Errorf("%d actions, error %v", actions, err)
	}
}

func (s *stack) sendAction(code string) func(context.Context) error {
	return func(context.Context) error {
		s.deliver(code)
		return nil
	}
}
