package client

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

// startScripted makes claims and expectations return without waiting, so that no test depends on the clock. Before each
// of them it runs one step. A step is empty, a code to deliver, or a JSON receipt to answer with.
func startScripted(t *testing.T, steps ...string) *stack {
	script := make(chan string, len(steps))
	for _, step := range steps {
		script <- step
	}
	close(script)
	var s *stack
	s = start(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path != "/v1/claims" && r.URL.Path != "/v1/expectations" {
			next.ServeHTTP(w, r)
			return
		}
		step := <-script
		if strings.HasPrefix(step, "{") {
			w.WriteHeader(http.StatusFailedDependency)
			_, _ = io.WriteString(w, step)
			return
		}
		if step != "" {
			s.deliver(step)
		}
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(strings.TrimSuffix(string(body), "}") + `,"waitMs":0}`))
		next.ServeHTTP(w, r)
	})
	return s
}

func TestHandoff(t *testing.T) {
	const (
		inProgress       = `{"verdict":"delivery_in_progress","retryable":true}`
		temporaryRefusal = `{"verdict":"smtp_rejected","retryable":true}`
		permanentRefusal = `{"verdict":"smtp_rejected","retryable":false}`
	)
	for _, tt := range []struct {
		name        string
		maxAttempts int
		options     ClaimOptions
		sends       []string // the code that each action sends, if any
		script      []string
		verdicts    []Verdict
		code        string
		mayBeLate   bool
	}{
		{
			name: "first time", maxAttempts: 3, sends: []string{"481516"},
			verdicts: []Verdict{Claimed}, code: "481516",
		},
		{
			name: "one attempt by default", sends: []string{""},
			verdicts: []Verdict{NoDelivery},
		},
		{
			name: "attempts run out", maxAttempts: 2, sends: []string{"", ""},
			verdicts: []Verdict{NoDelivery, NoDelivery},
		},
		{
			name: "another mail comes first", maxAttempts: 3, options: ClaimOptions{Filter: Filter{Subject: "902741"}},
			sends: []string{"481516"}, script: []string{"", "902741"},
			verdicts: []Verdict{Claimed}, code: "902741",
		},
		{
			name: "a mail with the wrong kind of code comes first", maxAttempts: 3,
			options: ClaimOptions{Code: &CodeSpec{Length: 4}}, sends: []string{"481516"}, script: []string{"", "9027"},
			verdicts: []Verdict{Claimed}, code: "9027",
		},
		{
			name: "a delivery in progress is waited for", maxAttempts: 3,
			sends: []string{""}, script: []string{inProgress, inProgress, "481516"},
			verdicts: []Verdict{Claimed}, code: "481516",
		},
		{
			name: "a late mail is skipped", maxAttempts: 2, sends: []string{"", "111222"}, script: []string{"", "902741"},
			verdicts: []Verdict{NoDelivery, Claimed}, code: "902741",
		},
		{
			name: "one mail for two actions", maxAttempts: 2, sends: []string{"", "902741"},
			verdicts: []Verdict{NoDelivery, Claimed}, code: "902741", mayBeLate: true,
		},
		{
			name: "a refused mail is not waited for", maxAttempts: 2,
			sends: []string{"", "902741"}, script: []string{temporaryRefusal, "", "111222"},
			verdicts: []Verdict{SMTPRejected, Claimed}, code: "902741", mayBeLate: true,
		},
		{
			name: "a permanent refusal ends it", maxAttempts: 3,
			sends: []string{""}, script: []string{permanentRefusal, "481516"},
			verdicts: []Verdict{SMTPRejected},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := startScripted(t, tt.script...)
			actions := 0
			action := func(context.Context) error {
				if actions < len(tt.sends) && tt.sends[actions] != "" {
					s.deliver(tt.sends[actions])
				}
				actions++
				return nil
			}
			h, err := s.in.Handoff(t.Context(), Budget{MaxAttempts: tt.maxAttempts}, tt.options, action)
			var verdicts []Verdict
			for _, receipt := range h.Attempts {
				verdicts = append(verdicts, receipt.Verdict)
			}
			if actions != len(tt.sends) || !slices.Equal(verdicts, tt.verdicts) {
				t.Errorf("%d actions with verdicts %v, want %d with %v", actions, verdicts, len(tt.sends), tt.verdicts)
			}
			if h.Code != tt.code || h.MayBeLate != tt.mayBeLate || (err == nil) != (tt.code != "") {
				t.Errorf("code %q, MayBeLate %t, error %v", h.Code, h.MayBeLate, err)
			}
		})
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
