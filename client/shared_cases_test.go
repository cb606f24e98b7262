package client

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// sharedCases reads cases that the tests of all clients share.
func sharedCases[Case any](t *testing.T, path string) []Case {
	t.Helper()
	var cases []Case
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join("../testdata", path))), &cases); err != nil {
		t.Fatal(err)
	}
	return cases
}

func TestRunFromEnvironment(t *testing.T) {
	type runCase struct {
		Name, Run string
		Env       map[string]string
	}
	cases := sharedCases[runCase](t, "run-ids.json")
	for _, tt := range cases {
		for name := range tt.Env {
			t.Setenv(name, "")
		}
	}
	for _, tt := range cases {
		t.Run(tt.Name, func(t *testing.T) {
			for name, value := range tt.Env {
				t.Setenv(name, value)
			}
			if got := must(New(Options{})).Run(); got != tt.Run {
				t.Errorf("run = %q, want %q", got, tt.Run)
			}
		})
	}
}

type budgetCase struct {
	Name    string
	Budget  struct{ TotalMs, MaxAttempts, SettleMs int }
	Options ClaimOptions
	Steps   []budgetStep
	Result  struct {
		Verdicts       []Verdict
		MessageID      string
		LateMessageIDs []string
		MayBeLate      bool
	}
}

type budgetStep struct {
	Call                      string
	Attempt, MinCount, WaitMs int
	Answer                    *Receipt
}

// budgetScript checks a client's calls against a case's steps.
type budgetScript struct {
	t     *testing.T
	mu    sync.Mutex
	steps []budgetStep // those still to come
}

// take checks that got is the next step, and returns its answer.
func (s *budgetScript) take(got budgetStep) *Receipt {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.steps) == 0 {
		s.t.Errorf("one step too many: %+v", got)
		return &Receipt{Verdict: SMTPRejected}
	}
	want := s.steps[0]
	s.steps = s.steps[1:]
	const toleranceMs = 30_000
	waitFits := got.WaitMs <= want.WaitMs && got.WaitMs >= want.WaitMs-toleranceMs
	if got.Call != want.Call || got.Attempt != want.Attempt || got.MinCount != want.MinCount || !waitFits {
		s.t.Errorf("step %+v, want %+v", got, want)
	}
	return want.Answer
}

func (s *budgetScript) serve(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if r.URL.Path != "/v1/claims" {
		if strings.HasSuffix(r.URL.Path, "/trigger") {
			s.take(budgetStep{Call: "trigger"})
		}
		next.ServeHTTP(w, r)
		return
	}
	claim := budgetStep{Call: "claim"}
	if err := json.NewDecoder(r.Body).Decode(&claim); err != nil {
		s.t.Error(err)
	}
	answer := s.take(claim)
	if answer.Verdict != Claimed {
		w.WriteHeader(http.StatusFailedDependency)
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func TestBudgetCases(t *testing.T) {
	for _, tt := range sharedCases[budgetCase](t, "budget/cases.json") {
		t.Run(tt.Name, func(t *testing.T) {
			script := &budgetScript{t: t, steps: tt.Steps}
			s := start(t, script.serve)
			budget := Budget{
				Total:       time.Duration(tt.Budget.TotalMs) * time.Millisecond,
				MaxAttempts: tt.Budget.MaxAttempts,
				Settle:      time.Duration(tt.Budget.SettleMs) * time.Millisecond,
			}
			h, err := s.in.Handoff(t.Context(), budget, tt.Options, func(context.Context) error {
				script.take(budgetStep{Call: "action"})
				return nil
			})

			want := tt.Result
			var verdicts []Verdict
			for _, receipt := range h.Attempts {
				verdicts = append(verdicts, receipt.Verdict)
			}
			if len(script.steps) > 0 || !slices.Equal(verdicts, want.Verdicts) {
				t.Fatalf("verdicts %v, want %v; steps not made: %+v", verdicts, want.Verdicts, script.steps)
			}
			if h.MessageID != want.MessageID || (err == nil) != (want.MessageID != "") {
				t.Errorf("mail %q and error %v, want mail %q", h.MessageID, err, want.MessageID)
			}
			if !slices.Equal(h.LateMessageIDs, want.LateMessageIDs) || h.MayBeLate != want.MayBeLate {
				t.Errorf("late mails %v and MayBeLate %t, want %+v", h.LateMessageIDs, h.MayBeLate, want)
			}
		})
	}
}
