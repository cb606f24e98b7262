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

// scripted has claims and expectations look once, each after its step, so that no test depends on the clock. An empty
// step does nothing; any other is a code to deliver, or a receipt to answer with.
func scripted(t *testing.T, steps ...string) (s *stack) {
	script := make(chan string, len(steps))
	for _, step := range steps {
		script <- step
	}
	close(script)
	s = start(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path == "/v1/claims" || r.URL.Path == "/v1/expectations" {
			if step := <-script; strings.HasPrefix(step, "{") {
				w.WriteHeader(http.StatusFailedDependency)
				_, _ = io.WriteString(w, step)
				return
			} else if step != "" {
				s.deliver(step)
			}
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(strings.NewReader(strings.TrimSuffix(string(body), "}") + `,"waitMs":0}`))
		}
		next.ServeHTTP(w, r)
	})
	return s
}

func TestHandoff(t *testing.T) {
	const inProgress, refused = `{"verdict":"delivery_in_progress","retryable":true}`, `{"verdict":"smtp_rejected","retryable":true}`
	for _, tt := range []struct {
		name        string
		maxAttempts int
		options     ClaimOptions
		sends       []string // by each action
		script      []string
		verdicts    []Verdict
		code        string
		mayBeLate   bool
	}{
		{name: "first time", maxAttempts: 3, sends: []string{"481516"}, verdicts: []Verdict{Claimed}, code: "481516"},
		{name: "one attempt unless told", sends: []string{""}, verdicts: []Verdict{NoDelivery}},
		{name: "attempts run out", maxAttempts: 2, sends: []string{"", ""}, verdicts: []Verdict{NoDelivery, NoDelivery}},
		{name: "not retryable", maxAttempts: 3, options: ClaimOptions{Filter: Filter{Subject: "invoice"}}, sends: []string{"481516"},
			verdicts: []Verdict{FilterMismatch}},
		{name: "in progress is waited for", maxAttempts: 3, sends: []string{""}, script: []string{inProgress, inProgress, "481516"},
			verdicts: []Verdict{Claimed}, code: "481516"},
		{name: "a late mail is passed over", maxAttempts: 2, sends: []string{"", "111222"}, script: []string{"", "902741"},
			verdicts: []Verdict{NoDelivery, Claimed}, code: "902741"},
		{name: "one mail for two actions", maxAttempts: 2, sends: []string{"", "902741"},
			verdicts: []Verdict{NoDelivery, Claimed}, code: "902741", mayBeLate: true},
		{name: "a refused mail is not waited for", maxAttempts: 2, sends: []string{"", "902741"}, script: []string{refused, "", "111222"},
			verdicts: []Verdict{SMTPRejected, Claimed}, code: "902741", mayBeLate: true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s, actions := scripted(t, tt.script...), 0
			h, err := s.in.Handoff(t.Context(), Budget{MaxAttempts: tt.maxAttempts}, tt.options, func(context.Context) error {
				if actions++; actions <= len(tt.sends) && tt.sends[actions-1] != "" {
					s.deliver(tt.sends[actions-1])
				}
				return nil
			})
			var verdicts []Verdict
			for _, receipt := range h.Attempts {
				verdicts = append(verdicts, receipt.Verdict)
			}
			if actions != len(tt.sends) || !slices.Equal(verdicts, tt.verdicts) || h.Code != tt.code || h.MayBeLate != tt.mayBeLate || (err == nil) != (tt.code != "") {
				t.Errorf("%d actions, verdicts %v, code %q, MayBeLate %t, error %v", actions, verdicts, h.Code, h.MayBeLate, err)
			}
		})
	}
}

func TestHandoffTriggersFirst(t *testing.T) {
	s := start(t, nil)
	s.deliver("111222")
	if h := must(s.in.Handoff(t.Context(), Budget{}, ClaimOptions{}, func(context.Context) error { s.deliver("481516"); return nil })); h.Code != "481516" {
		t.Errorf("code = %q", h.Code)
	}
}

func TestHandoffEndsWithinItsTotal(t *testing.T) {
	s := start(t, nil)
	h, err := s.in.Handoff(t.Context(), Budget{Total: 2 * time.Second, MaxAttempts: 2}, ClaimOptions{}, func(context.Context) error { return nil })
	if as[*HandoffError](t, err).Verdict != NoDelivery || len(h.Attempts) != 2 || h.Attempt != 2 {
		t.Errorf("%d attempts: %v", len(h.Attempts), err)
	}
	_, err = s.in.Handoff(t.Context(), Budget{Total: 50 * time.Millisecond}, ClaimOptions{}, func(ctx context.Context) error { <-ctx.Done(); return nil })
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("after an action that took it all: %v", err)
	}
}

func TestHandoffStopsAtTheActionsError(t *testing.T) {
	s, actions := start(t, nil), 0
	own := &HandoffError{Verdict: NoDelivery, Receipt: &Receipt{Retryable: true}}
	h, err := s.in.Handoff(t.Context(), Budget{MaxAttempts: 3}, ClaimOptions{}, func(context.Context) error { actions++; return own })
	if !errors.Is(err, own) || actions != 1 || h.Receipt != nil {
		t.Errorf("%d actions, error %v", actions, err)
	}
}
