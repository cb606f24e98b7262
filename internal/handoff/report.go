package handoff

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
)

// Report sums up a run. It is safe to keep as a CI artifact: addresses are masked, and it has no body, code or link.
type Report struct {
	Run
	MessageCount int        `json:"messageCount"`
	Receipts     []Receipt  `json:"receipts" doc:"Passed and failed, oldest first."`
	Unclaimed    []string   `json:"unclaimed" doc:"Mail that no claim took."`
	Duplicates   [][]string `json:"duplicates" doc:"Groups of mail with the same recipient and subject."`
	Late         []Late     `json:"late" doc:"Mail that would have met a claim that had given up."`
	LatencyMs    Latency    `json:"latencyMs" doc:"From the trigger, or else the start of the claim, to the mail's arrival."`
}

// Late is a mail that came after its claim had given up.
type Late struct {
	MessageID string `json:"messageId"`
	LateByMs  int64  `json:"lateByMs"`
}

// Latency is null while no claim has passed.
type Latency struct {
	P50 *int64 `json:"p50"`
	P95 *int64 `json:"p95"`
	Max *int64 `json:"max"`
}

// Report sums up a run.
func (s *Runs) Report(ctx context.Context, id string) (*Report, error) {
	h, err := s.History(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.Summarize(ctx, h)
}

// Summarize makes the report of a history that has been read already.
func (s *Runs) Summarize(ctx context.Context, h *History) (*Report, error) {
	late, err := s.lateMail(ctx, h.records)
	if err != nil {
		return nil, err
	}
	report := &Report{
		Run:          h.Run,
		MessageCount: len(h.Messages),
		Receipts:     redactedReceipts(h),
		Unclaimed:    []string{},
		Duplicates:   verdict.Duplicates(h.Messages),
		Late:         late,
		LatencyMs:    latency(h.Receipts),
	}
	for _, m := range h.Messages {
		if len(m.Claims) == 0 {
			report.Unclaimed = append(report.Unclaimed, m.ID)
		}
	}
	return report, nil
}

// redactedReceipts hides all of the run's codes in each receipt, since one may stand in another's filter or test name.
func redactedReceipts(h *History) []Receipt {
	var codes []string
	for _, m := range h.Messages {
		codes = append(codes, m.Preview.Code)
	}
	for _, r := range h.Receipts {
		codes = append(codes, r.codes()...)
	}
	redactor := verdict.NewRedactor(codes)
	receipts := make([]Receipt, len(h.Receipts))
	for i, r := range h.Receipts {
		receipts[i] = r.redact(redactor)
	}
	return receipts
}

func (s *Runs) lateMail(ctx context.Context, records []*record) ([]Late, error) {
	late := []Late{}
	listed := map[string]bool{}
	for _, r := range records {
		if r.Verdict == verdict.Claimed {
			continue
		}
		q, err := s.lateQuery(r)
		if err != nil {
			return nil, err
		}
		found, err := s.deps.Searcher.Summaries(ctx, q)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 || listed[found[0].ID] {
			continue
		}
		m := found[0]
		listed[m.ID] = true
		late = append(late, Late{MessageID: m.ID, LateByMs: millisBetween(r.ObservedAt.Time, m.ReceivedAt)})
	}
	return late, nil
}

// lateQuery finds the first mail that would have met a failed claim had it waited on.
func (s *Runs) lateQuery(r *record) (search.Query, error) {
	filter, err := r.Filter.Filter()
	if err != nil {
		return search.Query{}, err
	}
	criteria, err := match.NewCriteria(r.Extraction.Code, r.Extraction.Link)
	if err != nil {
		return search.Query{}, err
	}
	span := store.Span{After: r.UpTo, UpTo: s.deps.DB.Head()}
	if filter.Inbox != "" {
		// The inbox may have ended, and its address have gone to another test.
		address := optional.OrZero(r.Inbox)
		filter.Inbox = ""
		filter.Run = ""
		filter.Terms = append(filter.Terms, match.To(address))
		next, err := s.deps.DB.Inboxes.Next(address, r.InboxID)
		if store.IgnoreNotFound(err) != nil {
			return search.Query{}, err
		}
		if err == nil {
			span.UpTo = next.CreatedAfter
		}
	}
	w, err := s.deps.Windows.Resolve(filter)
	if err != nil {
		return search.Query{}, err
	}
	return search.Query{Span: span, Term: w.Term(criteria.Extractable()), Limit: 1}, nil
}

func latency(receipts []Receipt) Latency {
	var all []int64
	for _, r := range receipts {
		if r.ReceivedAt != nil {
			start := cmp.Or(r.TriggeredAt, &r.CreatedAt)
			all = append(all, millisBetween(start.Time, r.ReceivedAt.Time))
		}
	}
	if all == nil {
		return Latency{}
	}
	slices.Sort(all)
	percentile := func(percent int) *int64 { return &all[(len(all)*percent+99)/100-1] }
	return Latency{P50: percentile(50), P95: percentile(95), Max: percentile(100)}
}

func millisBetween(start, end time.Time) int64 { return max(end.Sub(start).Milliseconds(), 0) }
