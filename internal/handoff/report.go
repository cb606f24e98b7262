package handoff

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/verdict"
)

// Report sums up a run. It is safe to keep as a CI artifact: addresses are masked, and it has no body, code or link.
type Report struct {
	Run
	MessageCount int                 `json:"messageCount"`
	Receipts     []Receipt           `json:"receipts" doc:"Passed and failed, oldest first."`
	Expectations []ExpectationRecord `json:"expectations" doc:"Met and failed, oldest first."`
	Unclaimed    []string            `json:"unclaimed" doc:"Mail that no claim took."`
	Duplicates   [][]string          `json:"duplicates" doc:"Groups of mail with the same recipient and subject, not all of it claimed."`
	Late         []Late              `json:"late" doc:"Mail that would have met a claim that had given up, or that came just after its lease."`
	LatencyMs    Latency             `json:"latencyMs" doc:"From the trigger, or else the start of the claim, to the mail's arrival."`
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
	late, err := s.lateMail(ctx, h)
	if err != nil {
		return nil, err
	}
	report := &Report{
		Run:          h.Run,
		MessageCount: len(h.Messages),
		Receipts:     []Receipt{},
		Expectations: []ExpectationRecord{},
		Unclaimed:    []string{},
		Duplicates:   duplicates(h.Messages),
		Late:         late,
		LatencyMs:    latency(h.Receipts),
	}
	redactor := reportRedactor(h)
	for _, r := range h.records {
		report.Receipts = append(report.Receipts, r.redacted(redactor))
	}
	for _, e := range h.Expectations {
		report.Expectations = append(report.Expectations, e.redacted(redactor))
	}
	for _, m := range h.Messages {
		if len(m.Claims) == 0 {
			report.Unclaimed = append(report.Unclaimed, m.ID)
		}
	}
	return report, nil
}

// reportRedactor hides all of the run's codes everywhere, since one may stand in another test's filter or name.
func reportRedactor(h *History) verdict.Redactor {
	var codes []string
	for _, m := range h.Messages {
		codes = append(codes, m.Preview.Code)
	}
	for _, r := range h.records {
		codes = append(codes, r.codes()...)
	}
	return verdict.NewRedactor(verdict.RunReport, codes)
}

// duplicates leaves out a group in which every mail was claimed, since the test then meant the app to send again.
func duplicates(mails []*message.Summary) [][]string {
	unclaimed := map[string]bool{}
	for _, m := range mails {
		unclaimed[m.ID] = len(m.Claims) == 0
	}
	return slices.DeleteFunc(verdict.Duplicates(mails), func(group []string) bool {
		return !slices.ContainsFunc(group, func(id string) bool { return unclaimed[id] })
	})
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
