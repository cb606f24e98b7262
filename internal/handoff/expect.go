package handoff

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/wake"
	"github.com/catcher-mail/catcher/internal/window"
)

// ExpectRequest asks whether exactly Count mails come.
type ExpectRequest struct {
	match.Spec
	Count    int    `json:"count" minimum:"0" maximum:"100000" doc:"How many mails should come."`
	WaitMs   *int64 `json:"waitMs,omitempty" minimum:"0" maximum:"600000" doc:"How long to wait for them. The default is 30,000; a count of 0 must state it."`
	SettleMs *int64 `json:"settleMs,omitempty" minimum:"0" maximum:"600000" doc:"How long to wait after that for one too many. The default is 2,000."`
}

// Expectation is how an expectation ended.
type Expectation struct {
	Verdict     string   `json:"verdict" enum:"met,too_many,too_few"`
	Explanation string   `json:"explanation"`
	Count       int      `json:"count" doc:"How many mails came."`
	MessageIDs  []string `json:"messageIds"`
}

// Met reports whether the expectation held.
func (e Expectation) Met() bool { return e.Verdict == "met" }

const (
	defaultSettle = 2 * time.Second
	maxSurplus    = 1000 // how far past the expected count mail is still counted
)

// Expect counts a filter's mail, claimed and deleted mail included. It fails as soon as the count is passed.
func (s *Claims) Expect(ctx context.Context, request ExpectRequest) (Expectation, error) {
	wait := optional.Millis(request.WaitMs, defaultWait)
	settle := optional.Millis(request.SettleMs, defaultSettle)
	sc, err := s.inboxes.openScope(request.Spec, wait+settle)
	if err != nil {
		return Expectation{}, err
	}
	defer sc.close()
	if request.Count == 0 && request.WaitMs == nil {
		return Expectation{}, problem.Invalid("no_wait",
			"count 0 watches for all of waitMs, so state waitMs: how long must no mail come?")
	}

	found := map[int64]string{} // IDs by seq
	var seen int64
	deadline := time.Now().Add(wait)
	settling := request.Count == 0
	err = sc.Loop(ctx, func() (wake.Next, error) {
		// The last count must be of a window that was resolved after the deadline.
		isLast := wake.Passed(deadline)
		if isLast {
			if err := sc.Refresh(); err != nil {
				return wake.Done(), err
			}
		}
		if err := s.countMatches(ctx, sc.Window, seen, request.Count+maxSurplus, found); err != nil {
			return wake.Done(), err
		}
		seen = sc.Span.UpTo
		if len(found) == request.Count && !settling {
			settling = true
			deadline = time.Now().Add(settle)
			return wake.WaitUntil(deadline), nil
		}
		if isLast || len(found) > request.Count {
			return wake.Done(), nil
		}
		return wake.WaitUntil(deadline), nil
	})
	if err != nil {
		return Expectation{}, err
	}
	return judge(request.Count, found), nil
}

// countMatches adds the window's mail after a sequence number to found. It reads stored mail before deleted mail, so
// that one which is deleted meanwhile is found in one or the other.
func (s *Claims) countMatches(ctx context.Context, w window.Window, after int64, limit int, found map[int64]string) error {
	stored, err := s.deps.Searcher.Summaries(ctx, search.Query{Span: w.After(after), Term: w.Term(), Limit: limit})
	if err != nil {
		return err
	}
	for _, m := range stored {
		found[m.Seq] = m.ID
	}
	deleted, err := tombstonesIn(s.deps.DB, w, after, -1)
	for _, gone := range deleted {
		found[gone.Seq] = gone.ID
	}
	return err
}

func judge(want int, found map[int64]string) Expectation {
	e := Expectation{Verdict: "met", Count: len(found), MessageIDs: []string{}}
	for _, seq := range slices.Sorted(maps.Keys(found)) {
		e.MessageIDs = append(e.MessageIDs, found[seq])
	}
	e.Explanation = fmt.Sprintf("Expected %d matching mail(s), and %d came.", want, e.Count)
	switch {
	case e.Count > want:
		e.Verdict = "too_many"
		e.Explanation += " Look for a double send, or narrow the filter."
	case e.Count < want:
		e.Verdict = "too_few"
		e.Explanation += " A claim with the same filter says why."
	}
	return e
}
