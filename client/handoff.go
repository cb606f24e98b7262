package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// Budget bounds an action that sends a mail, and its repeats.
type Budget struct {
	Total       time.Duration // for all attempts together, which share it evenly: 30 seconds unless told
	MaxAttempts int           // 1 unless told
}

// Handoff is how the attempts went.
type Handoff struct {
	*Receipt            // the last attempt's; nil if no attempt got as far as a verdict
	Attempts []*Receipt // one for each attempt, oldest first
	// MayBeLate says that fewer mails came than actions ran, so the one claimed may be an earlier attempt's.
	MayBeLate bool
}

// Handoff triggers, runs an action that sends, and claims. It acts again only after a retryable verdict, and never while
// a delivery is in progress. The action must return when its context ends. options.Wait is not used, and the result is
// never nil.
func (in *Inbox) Handoff(ctx context.Context, budget Budget, options ClaimOptions, act func(context.Context) error) (*Handoff, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(budget.Total, defaultWait))
	defer cancel()
	deadline, _ := ctx.Deadline()
	h := &handoff{inbox: in, options: options, attemptsLeft: max(budget.MaxAttempts, 1), end: time.Now().Add(usable(time.Until(deadline)))}
	for {
		err := h.attempt(ctx, act)
		failed, ok := errors.AsType[*HandoffError](err)
		if h.attemptsLeft--; !ok || h.acting || !failed.Receipt.Retryable || h.attemptsLeft == 0 || h.share() == NoWait {
			return &h.Handoff, err
		}
		if failed.Verdict == NoDelivery {
			h.owed++
		}
	}
}

type handoff struct {
	Handoff
	inbox        *Inbox
	options      ClaimOptions
	end          time.Time // of all waiting
	attemptsLeft int
	acting       bool // so that the action's own errors are not taken for our verdicts
	owed         int  // earlier attempts whose mail may still come
}

// share is the present attempt's part of the time that is left.
func (h *handoff) share() time.Duration { return waitUntil(h.end, h.attemptsLeft) }

func waitUntil(end time.Time, sharers int) time.Duration {
	if left := time.Until(end); left >= time.Millisecond {
		return min(max(left/time.Duration(sharers), time.Millisecond), longestWait)
	}
	return NoWait
}

func (h *handoff) attempt(ctx context.Context, act func(context.Context) error) error {
	h.options.Attempt = len(h.Attempts) + 1
	if err := h.inbox.Trigger(ctx); err != nil {
		return err
	}
	h.acting = true
	if err := cmp.Or(act(ctx), context.Cause(ctx)); err != nil {
		return fmt.Errorf("the action of attempt %d: %w", h.options.Attempt, err)
	}
	h.acting = false

	until := time.Now().Add(h.share())
	if err := h.awaitOwed(ctx); err != nil {
		return err
	}
	h.options.Wait = waitUntil(until, 1)
	receipt, err := h.inbox.Claim(ctx, h.options)
	for receipt != nil && receipt.Verdict == DeliveryInProgress && h.share() != NoWait {
		h.options.Wait = h.share()
		receipt, err = h.inbox.Claim(ctx, h.options)
	}
	if receipt != nil {
		h.MayBeLate = err == nil && len(receipt.AlsoMatched) < len(h.Attempts)
		h.Receipt, h.Attempts = receipt, append(h.Attempts, receipt)
	}
	h.options.Pick = "newest"
	return err
}

// awaitOwed gives the mail of earlier attempts time to come, so that the newest mail is this attempt's. Only their
// number tells them apart.
func (h *handoff) awaitOwed(ctx context.Context) error {
	if h.owed == 0 {
		return nil
	}
	count := h.owed + max(h.options.MinCount, 1)
	outcome, err := h.inbox.ExpectCount(ctx, count, ExpectOptions{Filter: h.options.Filter, Wait: h.share(), Settle: NoWait})
	if outcome != nil {
		return nil
	}
	return err
}
