package inbox

import (
	"cmp"
	"context"
	"slices"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/store"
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
func (in *Inbox) Report(ctx context.Context, id string) (*Report, error) {
	h, err := in.History(ctx, id)
	if err != nil {
		return nil, err
	}
	return in.Summarize(ctx, h)
}

// Summarize makes the report of a history that has been read already.
func (in *Inbox) Summarize(ctx context.Context, h *History) (*Report, error) {
	report := &Report{
		Run: h.Run, MessageCount: len(h.Messages), Receipts: make([]Receipt, len(h.Receipts)), Unclaimed: []string{},
		Duplicates: match.Duplicates(h.Messages), Late: []Late{}, LatencyMs: latency(h.Receipts),
	}
	var codes []string // a code that one receipt or mail shows may stand in another receipt's filter or test name
	for _, m := range h.Messages {
		if codes = append(codes, in.Open(m).Digested().Digest.Code); len(m.Claims) == 0 {
			report.Unclaimed = append(report.Unclaimed, m.ID)
		}
	}
	for _, r := range h.Receipts {
		codes = append(codes, r.codes()...)
	}
	redactor := match.NewRedactor(codes)
	for i, r := range h.records {
		if report.Receipts[i] = r.redact(redactor); r.Verdict == match.VerdictClaimed {
			continue
		}
		m, err := in.cameLate(ctx, r)
		if err != nil {
			return nil, err
		}
		if m != nil && !slices.ContainsFunc(report.Late, func(late Late) bool { return late.MessageID == m.ID }) {
			report.Late = append(report.Late, Late{m.ID, max(m.ReceivedAt.Sub(r.ObservedAt.Time).Milliseconds(), 0)})
		}
	}
	return report, nil
}

// cameLate gives the first mail, if any, that would have met a failed claim had it waited on.
func (in *Inbox) cameLate(ctx context.Context, r *record) (late *message.Summary, err error) {
	filter, err := r.Filter.Filter()
	if err != nil {
		return nil, err
	}
	want, err := match.NewWant(r.Ask.Code, r.Ask.Link)
	if err != nil {
		return nil, err
	}
	upTo := in.store.Head()
	if filter.Inbox != "" {
		// The inbox may have ended, and its address have gone to another test.
		filter.Inbox, filter.Run, filter.Terms = "", "", append(filter.Terms, match.To(optional.OrZero(r.Inbox)))
		if next, err := in.store.NextInbox(store.Inbox{ID: r.InboxID, Address: optional.OrZero(r.Inbox)}); err == nil {
			upTo = next.CreatedAfter
		} else if ignoreNotFound(err) != nil {
			return nil, err
		}
	}
	w, err := in.resolve(filter)
	if err != nil {
		return nil, err
	}
	err = in.each(ctx, store.Query{Span: store.Span{After: r.UpTo, UpTo: upTo}, Term: w.term()}, func(m *match.Mail) error {
		if !want.Extractable(m) {
			return nil
		}
		late = m.Summary
		return errStop
	})
	return late, err
}

func latency(receipts []Receipt) Latency {
	var all []int64
	for _, r := range receipts {
		if r.ReceivedAt != nil {
			all = append(all, max(r.ReceivedAt.Sub(cmp.Or(r.TriggeredAt, &r.CreatedAt).Time).Milliseconds(), 0))
		}
	}
	if all == nil {
		return Latency{}
	}
	slices.Sort(all)
	rank := func(percent int) *int64 { return &all[(len(all)*percent+99)/100-1] }
	return Latency{P50: rank(50), P95: rank(95), Max: rank(100)}
}
