package handoff

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
	"github.com/catcher-mail/catcher/internal/wake"
)

// errNoMail means that a look found nothing to take.
var errNoMail = errors.New("no mail meets the claim yet")

// claim is one claim under way.
type claim struct {
	service   *Claims
	request   ClaimRequest
	began     time.Time
	mayReread bool // see Claims.Newest

	scope    *scope
	criteria match.Criteria
	ruledOut progress
	counted  counted
}

// keyTopic is woken when a claim with this Idempotency-Key has got its mail.
func keyTopic(key string) string { return "key:" + key }

func (c *claim) run(ctx context.Context) (receipt *record, err error) {
	if c.criteria, err = match.NewCriteria(c.request.Code, c.request.Link); err != nil {
		return nil, err
	}
	var topics []string
	if c.request.Key != "" {
		topics = []string{keyTopic(c.request.Key)}
	}
	wait := optional.Millis(c.request.WaitMs, defaultWait)
	if c.scope, err = c.service.inboxes.openScope(c.request.Spec, wait, topics...); err != nil {
		return nil, err
	}
	defer c.scope.close()
	c.criteria.Terms = c.scope.Terms
	c.resumeProgress()

	deadline := c.began.Add(wait)
	waiting := Wait{
		Test: c.request.Test, Attempt: c.request.Attempt, Filter: c.request.Spec, CreatedAt: c.began, WaitMs: wait.Milliseconds(),
	}
	err = c.service.loop(ctx, c.scope, waiting, func() (wake.Next, error) {
		receipt, err = c.look(ctx)
		if errors.Is(err, errNoMail) && !wake.Passed(deadline) {
			return wake.WaitUntil(deadline), nil
		}
		return wake.Done(), err
	})
	if errors.Is(err, errNoMail) {
		return c.lookLastOrFail(ctx)
	}
	return receipt, err
}

func (c *claim) lookLastOrFail(ctx context.Context) (*record, error) {
	// Open transactions are noted before the last look, so that one which ends meanwhile is seen by one or the other.
	open := c.service.deps.Faults.FindOpen(c.scope.Window)
	if err := c.scope.Refresh(); err != nil {
		return nil, err
	}
	receipt, err := c.look(ctx)
	if errors.Is(err, errNoMail) {
		return c.fail(ctx, open)
	}
	return receipt, err
}

// look takes a mail if one is there, and returns errNoMail otherwise.
func (c *claim) look(ctx context.Context) (*record, error) {
	for {
		chosen, err := c.choose(ctx)
		if errors.Is(err, errNoMail) {
			return c.replay() // a request with the same key may have taken the mail
		}
		if err != nil {
			return nil, err
		}
		if chosen.claimed {
			return chosen.reread(), nil
		}
		receipt, err := c.take(ctx, chosen)
		if !errors.Is(err, store.ErrTaken) {
			return receipt, err
		}
	}
}

// take commits the claim, or returns store.ErrTaken if another was quicker.
func (c *claim) take(ctx context.Context, chosen *choice) (*record, error) {
	deps := c.service.deps
	id := deps.DB.NewSerial()
	r, err := c.newRecord(id)
	if err != nil {
		return nil, err
	}
	chosen.describe(r)
	encoded, err := r.encode()
	if err != nil {
		return nil, err
	}
	draft := store.Receipt{ID: id, Run: c.scope.filedUnder, Key: c.request.Key, Seq: chosen.mail.Seq, Body: encoded}
	draft.Settles = c.scope.Inbox
	kept, err := deps.DB.Receipts.Claim(ctx, draft, c.criteria.RecipientsToClaim(chosen.mail))
	if err != nil {
		return nil, err
	}
	if kept.ID != id {
		return c.repeat(kept)
	}
	if c.request.Key != "" {
		deps.Hub.Wake(keyTopic(c.request.Key))
	}
	c.service.announce(r)
	return r, nil
}

// fail makes the receipt that says why no mail was taken.
func (c *claim) fail(ctx context.Context, open *verdict.OpenTransaction) (*record, error) {
	id := c.service.deps.DB.NewSerial()
	r, err := c.newRecord(id)
	if err != nil {
		return nil, err
	}
	diagnosis, err := c.diagnose(ctx, open, r.InWindow)
	if err != nil {
		return nil, err
	}
	r.Verdict = diagnosis.Verdict
	r.Retryable = diagnosis.Retryable
	r.Explanation = diagnosis.Explanation.String()
	r.Observed = diagnosis.Observed
	r.Wording = &wording{Explanation: diagnosis.Explanation, Details: diagnosis.Details}
	if err := c.fileFailure(id, r); err != nil {
		// The test still needs its verdict.
		c.service.deps.Log.Error("cannot keep a receipt for its run", "run", c.scope.filedUnder, "error", err)
	}
	c.service.announce(r)
	return r, nil
}

// fileFailure keeps a failed claim's receipt, if it has a run to report it.
func (c *claim) fileFailure(id store.Serial, r *record) error {
	if c.scope.filedUnder == "" {
		return nil
	}
	encoded, err := r.encode()
	if err != nil {
		return err
	}
	return c.service.deps.DB.Receipts.AddFailure(store.Receipt{ID: id, Run: c.scope.filedUnder, Body: encoded})
}

// newRecord fills in what every receipt has.
func (c *claim) newRecord(id store.Serial) (*record, error) {
	inWindow, err := c.service.deps.DB.Messages.CountArrived(c.scope.Span)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	r := &record{Extraction: extractionOf(c.request), Selection: selectionOf(c.request), UpTo: c.scope.Span.UpTo}
	r.Receipt = Receipt{
		ID:          id.String(),
		RunID:       optional.Of(c.scope.filedUnder),
		Test:        optional.Of(c.request.Test),
		Attempt:     c.request.Attempt,
		Inbox:       optional.Of(c.scope.Recipient()),
		InboxID:     c.scope.inboxID(),
		Filter:      c.request.Spec,
		CreatedAt:   message.Time{Time: c.began},
		TriggeredAt: message.Optional(c.scope.Since),
		ObservedAt:  message.Time{Time: now},
		ElapsedMs:   now.Sub(c.began).Milliseconds(),
		WaitMs:      optional.Millis(c.request.WaitMs, defaultWait).Milliseconds(),
		InWindow:    inWindow,
		AlsoMatched: []string{},
		Observed:    []verdict.Observed{},
	}
	if inbox := c.scope.Inbox; inbox != nil {
		r.InboxSerial = inbox.ID
		r.TriggeredAt = cmp.Or(message.Optional(inbox.TriggeredAt()), r.TriggeredAt)
	}
	return r, nil
}
