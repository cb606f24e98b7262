package inbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/store"
)

// ClaimRequest asks for one mail, exactly once.
type ClaimRequest struct {
	match.Spec
	WaitMs   *int64          `json:"waitMs,omitempty" minimum:"0" maximum:"600000" doc:"The budget: 30,000 unless told; 0 looks once."`
	Pick     string          `json:"pick,omitempty" enum:"oldest,newest" doc:"Which free mail to take; oldest unless told."`
	MinCount int             `json:"minCount,omitempty" minimum:"0" maximum:"10000" doc:"Pick only once this many mails match, claimed ones included."`
	Code     *match.CodeSpec `json:"code,omitempty" doc:"Only mail that holds such a code matches; {} is any code."`
	Link     *match.LinkSpec `json:"link,omitempty" doc:"Only mail that holds such a link matches; {} is any action link."`
	Test     string          `json:"test,omitempty" maxLength:"2000" doc:"Copied into the receipt."`
	Attempt  *int            `json:"attempt,omitempty" doc:"Copied into the receipt."`
	Preview  bool            `json:"preview,omitempty" doc:"Add a few words of each observed mail to a failure."`
	Redacted bool            `json:"redacted,omitempty" doc:"Add a copy of the receipt that is safe to keep as a CI artifact."`
	Key      string          `json:"-"` // the Idempotency-Key
}

const maxAlsoMatched = 10

// claim is one claim under way.
type claim struct {
	ClaimRequest
	*watch
	want  match.Want
	run   string // under which the receipt is filed
	began time.Time
	seen  int64 // no mail up to here matches, claimed or not

	rereads bool // see Newest
}

// Claim waits for a mail that meets the request and takes it. A claim that gets none is no error: its receipt says why.
func (in *Inbox) Claim(ctx context.Context, request ClaimRequest) (*Receipt, error) {
	c := &claim{ClaimRequest: request, began: time.Now()}
	receipt, err := in.claim(ctx, c)
	if err != nil && ctx.Err() == nil {
		// A repeat gets its answer even if its inbox has ended since.
		if earlier, failed := in.replay(c); earlier != nil && failed == nil {
			receipt, err = earlier, nil
		}
	}
	if err == nil && request.Redacted {
		receipt.Redacted = new(receipt.Redact())
	}
	return receipt, err
}

func (in *Inbox) claim(ctx context.Context, c *claim) (receipt *Receipt, err error) {
	if c.want, err = match.NewWant(c.Code, c.Link); err != nil {
		return nil, err
	}
	filter, run, err := in.handoffFilter(c.Spec)
	if err != nil {
		return nil, err
	}
	wait := duration(c.WaitMs, defaultWait)
	var topics []string
	if c.Key != "" {
		topics = []string{topicKey(c.Key)}
	}
	if c.watch, err = in.watch(filter, wait, topics...); err != nil {
		return nil, err
	}
	defer c.close()
	c.run, c.deadline, c.want.Terms = run, c.began.Add(wait), c.terms

	for !c.expired() {
		if receipt, err := c.look(ctx); receipt != nil || err != nil {
			return receipt, err
		}
		if err := c.next(ctx); err != nil {
			return nil, err
		}
	}
	// Open transactions are noted before the last look, so that one which ends meanwhile is seen by one or the other.
	open := in.openTransfer(c.recipient(), c.window.run)
	if err := c.refresh(); err != nil {
		return nil, err
	}
	c.seen = 0
	if receipt, err := c.look(ctx); receipt != nil || err != nil {
		return receipt, err
	}
	return c.fail(ctx, open)
}

// handoffFilter builds the filter of a claim or expectation, and gives the run that it is filed under. With an inbox,
// a run adds no condition, and an inbox with no run joins it.
func (in *Inbox) handoffFilter(spec match.Spec) (filter match.Filter, run string, err error) {
	if filter, err = spec.Filter(); err != nil {
		return filter, "", err
	}
	if run = filter.Run; filter.Inbox == "" {
		return filter, run, requireBoundary(filter)
	}
	filter.Run = ""
	box, err := in.liveInbox(filter.Inbox)
	if err == nil && box.Run == "" && run != "" {
		_, err = in.changeMailbox(filter.Inbox, func(box *store.Inbox, _ int64) { box.Run = cmp.Or(box.Run, run) })
	}
	return filter, cmp.Or(run, box.Run), err
}

// look takes a mail if one is there. It gives neither receipt nor error if none is.
func (c *claim) look(ctx context.Context) (*Receipt, error) {
	if c.rereads {
		return c.lookForNewest(ctx)
	}
	for {
		pick, others, err := c.choose(ctx)
		if err != nil {
			return nil, err
		}
		if pick == nil {
			return c.in.replay(c)
		}
		if receipt, err := c.take(ctx, pick, others); !errors.Is(err, store.ErrTaken) {
			return receipt, err
		}
	}
}

func (c *claim) choose(ctx context.Context) (pick *match.Mail, others []string, err error) {
	q := store.Query{Span: c.after(c.seen), Term: c.term()}
	q.Newest = c.Pick == "newest"
	skipsClaimed := c.MinCount <= 1 && q.UpTo-q.After > 1000
	if skipsClaimed {
		q.Term = c.term(c.want.Free()) // lets the store pass over a long stretch of claimed mail
	}
	matches := 0
	others = []string{}
	err = c.in.each(ctx, q, func(m *match.Mail) error {
		free := c.want.Holder(m.Summary) == ""
		if (free || c.MinCount > 1) && (!c.want.Extractable(m) || m.Err() != nil) {
			return nil
		}
		if matches++; free && pick == nil {
			pick = m
		} else if free && len(others) < maxAlsoMatched {
			others = append(others, m.ID)
		}
		if len(others) == maxAlsoMatched && matches >= c.MinCount {
			return errStop
		}
		return nil
	})
	if matches == 0 && !skipsClaimed {
		c.seen = q.UpTo
	}
	if matches < c.MinCount {
		pick = nil
	}
	return pick, others, err
}

func (c *claim) take(ctx context.Context, m *match.Mail, others []string) (*Receipt, error) {
	r, err := c.newRecord()
	if err != nil {
		return nil, err
	}
	id := c.in.store.NewSerial()
	r.Verdict, r.ClaimID, r.MessageID, r.Subject = match.VerdictClaimed, new(id.String()), &m.ID, &m.Subject
	r.Code, r.VerificationURL = optional.Of(c.want.Code(m)), optional.Of(c.want.Link(m))
	r.MatchReason, r.AlsoMatched, r.ReceivedAt = new(c.want.Reason(m)), others, message.Optional(m.ReceivedAt)
	r.Explanation = fmt.Sprintf("Claimed a matching mail after %d ms.", r.ElapsedMs)
	if len(others) > 0 {
		r.Explanation += " Other free mail matched too: see alsoMatched."
	}
	if date, ok := m.Head().Date(); ok {
		r.QueuedAt = message.Optional(date)
	}
	if errors.Is(m.Err(), store.ErrNotFound) {
		return nil, store.ErrTaken
	}
	body, err := json.Marshal(r)
	if err := errors.Join(err, m.Err()); err != nil {
		return nil, err
	}
	kept, err := c.in.store.Claim(ctx, store.Receipt{ID: id, Run: c.run, Key: c.Key, Seq: m.Seq, Body: body}, c.want.Takes(m.Summary))
	if err != nil {
		return nil, err
	}
	if kept.ID != id {
		return c.repeat(kept)
	}
	if c.Key != "" {
		c.in.signals.wake(topicKey(c.Key))
	}
	c.in.finish(&r.Receipt)
	return &r.Receipt, nil
}

func (c *claim) fail(ctx context.Context, open match.OpenTransfer) (*Receipt, error) {
	r, err := c.newRecord()
	if err != nil {
		return nil, err
	}
	evidence, err := c.gather(ctx)
	if err != nil {
		return nil, err
	}
	evidence.Open, evidence.InWindow = open, r.InWindow
	diagnosis := match.Diagnose(evidence)
	r.Verdict, r.Retryable, r.Explanation, r.Observed = diagnosis.Verdict, diagnosis.Retryable, diagnosis.Explanation, diagnosis.Observed
	if c.run != "" {
		body, err := json.Marshal(r)
		if err == nil {
			err = c.in.store.AddReceipt(store.Receipt{ID: c.in.store.NewSerial(), Run: c.run, Body: body})
		}
		if err != nil {
			c.in.log.Error("cannot keep a receipt for its run", "run", c.run, "error", err) // the test still needs its verdict
		}
	}
	c.in.finish(&r.Receipt)
	return &r.Receipt, nil
}

func (c *claim) newRecord() (*record, error) {
	now := time.Now()
	r := &record{Ask: ask{c.Code, c.Link}, UpTo: c.span.UpTo, Receipt: Receipt{
		RunID: optional.Of(c.run), Test: optional.Of(c.Test), Attempt: c.Attempt, Inbox: optional.Of(c.recipient()), Filter: c.Spec,
		CreatedAt: message.Time{Time: c.began}, TriggeredAt: message.Optional(c.since), ObservedAt: message.Time{Time: now},
		ElapsedMs: now.Sub(c.began).Milliseconds(), AlsoMatched: []string{}, Observed: []match.Observed{},
	}}
	if c.inbox != nil {
		r.InboxID, r.TriggeredAt = c.inbox.ID, cmp.Or(message.Optional(c.inbox.TriggeredAt()), r.TriggeredAt)
	}
	var err error
	r.InWindow, err = c.in.store.Arrived(c.span)
	return r, err
}

func (in *Inbox) finish(r *Receipt) {
	in.logClaim(r)
	in.claimCounts.add(r)
	event := Event{Type: EventClaim, Run: optional.OrZero(r.RunID)}
	if r.MessageID != nil {
		event.IDs = []string{*r.MessageID}
	}
	in.announce(event)
}
