package client

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// Budget limits an action that sends a mail, and its retries.
type Budget struct {
	Total       time.Duration // for all attempts together, which share it evenly; 30 seconds by default
	MaxAttempts int           // 1 by default
	// Settle is how long a repeated attempt that has a mail waits for the mail of earlier attempts. The default is the
	// rest of its share.
	Settle time.Duration
}

// Handoff is the result of [Inbox.Handoff].
type Handoff struct {
	*Receipt            // the last attempt's; nil if no attempt reached a verdict
	Attempts []*Receipt // one for each attempt, oldest first
	// MayBeLate says that fewer mails came than actions ran, so the claimed one may be an earlier attempt's.
	MayBeLate bool
	// LateMessageIDs are older mails that came during the last attempt. They are claimed, so that no later step gets one.
	LateMessageIDs []string
}

// Handoff triggers the inbox, runs an action that sends a mail, and claims that mail.
//
// It runs the action again only if no mail came, or SMTP refused it temporarily. After any other verdict, except for a
// permanent refusal, it keeps waiting until the budget ends. The action must return when its context ends.
// options.Wait is not used, and the result is never nil.
func (in *Inbox) Handoff(
	ctx context.Context, budget Budget, options ClaimOptions, action func(context.Context) error,
) (*Handoff, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(budget.Total, defaultWait))
	defer cancel()
	deadline, _ := ctx.Deadline()
	run := &handoffRun{
		inbox:        in,
		options:      options,
		settle:       waitOrDefault(budget.Settle, longestWait),
		waitsEnd:     time.Now().Add(longestWaitBefore(deadline)),
		attemptsLeft: max(budget.MaxAttempts, 1),
	}
	result := &Handoff{}
	for {
		run.options.Attempt = len(result.Attempts) + 1
		if err := run.triggerAndAct(ctx, action); err != nil {
			return result, err
		}
		receipt, err := run.waitForMail(ctx)
		if receipt == nil {
			return result, err
		}
		if err == nil {
			mails, err := run.collectLateMail(ctx, receipt)
			if err != nil {
				return result, err
			}
			result.chooseNewest(mails)
			return result, nil
		}
		result.Receipt = receipt
		result.Attempts = append(result.Attempts, receipt)

		run.attemptsLeft--
		if !receipt.Retryable || run.attemptsLeft == 0 || !run.hasTime() {
			return result, err
		}
		if receipt.Verdict == NoDelivery {
			run.undelivered++
		}
	}
}

// chooseNewest records the last attempt, which claimed these mails.
func (h *Handoff) chooseNewest(mails []*Receipt) {
	newest := mails[0]
	for _, mail := range mails[1:] {
		if !writtenBefore(mail, newest) {
			newest = mail
		}
	}
	for _, mail := range mails {
		if mail != newest {
			h.LateMessageIDs = append(h.LateMessageIDs, mail.MessageID)
		}
	}
	h.Receipt = newest
	h.Attempts = append(h.Attempts, newest)
	h.MayBeLate = len(mails) < len(h.Attempts)
}

// writtenBefore goes by the Date header, because mails can arrive out of order. That header counts whole seconds, so a
// tie goes by arrival.
func writtenBefore(a, b *Receipt) bool {
	if a.QueuedAt.IsZero() || b.QueuedAt.IsZero() || a.QueuedAt.Equal(b.QueuedAt) {
		return a.ReceivedAt.Before(b.ReceivedAt)
	}
	return a.QueuedAt.Before(b.QueuedAt)
}

// handoffRun is the state of one call to Handoff. testdata/budget has the rules, which all clients share.
type handoffRun struct {
	inbox        *Inbox
	options      ClaimOptions
	settle       time.Duration
	waitsEnd     time.Time
	shareEnd     time.Time // when the current wait ends
	attemptsLeft int       // the current one included
	undelivered  int       // earlier attempts whose mail may still arrive
}

func (r *handoffRun) triggerAndAct(ctx context.Context, action func(context.Context) error) error {
	if err := r.inbox.Trigger(ctx); err != nil {
		return err
	}
	err := action(ctx)
	if err == nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		return fmt.Errorf("the action of attempt %d: %w", r.options.Attempt, err)
	}
	return nil
}

// waitForMail claims until it has a mail, a reason to act again, a permanent refusal, or no time left.
func (r *handoffRun) waitForMail(ctx context.Context) (*Receipt, error) {
	r.startShare()
	for {
		r.options.Wait = waitUntil(r.shareEnd)
		receipt, err := r.inbox.Claim(ctx, r.options)
		if receipt == nil || endsAttempt(receipt.Verdict) || !r.hasTime() {
			return receipt, err
		}
		if receipt.Retryable {
			r.startShare()
		} else {
			// Another mail, such as a welcome, rules out acting again, but the right one may still come.
			r.shareEnd = r.waitsEnd
		}
	}
}

func endsAttempt(verdict Verdict) bool {
	return verdict == Claimed || verdict == NoDelivery || verdict == SMTPRejected
}

// collectLateMail claims up to one mail for each action, because the first mail may be an earlier attempt's.
func (r *handoffRun) collectLateMail(ctx context.Context, first *Receipt) ([]*Receipt, error) {
	settleEnd := time.Now().Add(min(r.settle, time.Until(r.shareEnd)))
	mails := []*Receipt{first}
	for len(mails) < r.options.Attempt {
		options := r.options
		options.MinCount = max(r.options.MinCount, 1) + len(mails)
		last := mails[len(mails)-1]
		switch {
		case len(mails) <= r.undelivered:
			options.Wait = waitUntil(settleEnd)
		case len(last.AlsoMatched) > 0:
			options.Wait = NoWait
		default:
			return mails, nil
		}
		next, err := r.inbox.Claim(ctx, options)
		if next == nil {
			return nil, err
		}
		if next.Verdict != Claimed {
			break
		}
		mails = append(mails, next)
	}
	return mails, nil
}

// startShare starts a wait. The attempts that are left share the time evenly.
func (r *handoffRun) startShare() {
	share := time.Until(r.waitsEnd) / time.Duration(r.attemptsLeft)
	r.shareEnd = time.Now().Add(share)
}

// shortestShare is the least time in which another claim or attempt is worth making.
const shortestShare = 100 * time.Millisecond

func (r *handoffRun) hasTime() bool { return time.Until(r.waitsEnd) >= shortestShare }

// waitUntil converts a time to a Wait option.
func waitUntil(end time.Time) time.Duration {
	left := time.Until(end)
	if left <= 0 {
		return NoWait
	}
	return min(left, longestWait)
}
