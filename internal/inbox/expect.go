package inbox

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/store"
)

// ExpectRequest asks whether exactly Count mails come.
type ExpectRequest struct {
	match.Spec
	Count    int    `json:"count" minimum:"0" maximum:"100000" doc:"How many mails should come."`
	WaitMs   *int64 `json:"waitMs,omitempty" minimum:"0" maximum:"600000" doc:"How long to wait for them: 30,000 unless told. A count of 0 must state it."`
	SettleMs *int64 `json:"settleMs,omitempty" minimum:"0" maximum:"600000" doc:"How long to wait after that for one too many: 2,000 unless told."`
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
func (in *Inbox) Expect(ctx context.Context, request ExpectRequest) (Expectation, error) {
	filter, _, err := in.handoffFilter(request.Spec)
	if err != nil {
		return Expectation{}, err
	}
	if request.Count == 0 && request.WaitMs == nil {
		return Expectation{}, refusal.Invalid("no_wait", "count 0 watches for all of waitMs, so state waitMs: how long must no mail come?")
	}
	wait, settle := duration(request.WaitMs, defaultWait), duration(request.SettleMs, defaultSettle)
	w, err := in.watch(filter, wait+settle)
	if err != nil {
		return Expectation{}, err
	}
	defer w.close()
	w.deadline = time.Now().Add(wait)

	found := map[int64]string{}
	settling := request.Count == 0
	for seen, last := int64(0), w.expired(); ; last = w.expired() {
		if err := w.refresh(); err != nil {
			return Expectation{}, err
		}
		if err := in.tally(ctx, w.window, seen, request.Count+maxSurplus, found); err != nil {
			return Expectation{}, err
		}
		if seen = w.span.UpTo; len(found) == request.Count && !settling {
			settling, last, w.deadline = true, false, time.Now().Add(settle)
		}
		if last || len(found) > request.Count {
			return judge(request.Count, found), nil
		}
		if err := w.waiter.wait(ctx, w.deadline); err != nil {
			return Expectation{}, err
		}
	}
}

// tally reads stored mail before deleted mail, so that one which is deleted meanwhile is found in one or the other.
func (in *Inbox) tally(ctx context.Context, w window, seen int64, limit int, found map[int64]string) error {
	err := in.each(ctx, store.Query{Span: w.after(seen), Term: w.term(), Limit: limit}, func(m *match.Mail) error {
		found[m.Seq] = m.ID
		return nil
	})
	if err != nil {
		return err
	}
	deleted, err := in.deletedMatches(w, seen, -1)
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
	if e.Count > want {
		e.Verdict, e.Explanation = "too_many", e.Explanation+" Look for a double send, or narrow the filter."
	} else if e.Count < want {
		e.Verdict, e.Explanation = "too_few", e.Explanation+" A claim with the same filter says why."
	}
	return e
}
