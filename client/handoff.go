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
}

// Handoff is the result of [Inbox.Handoff].
type Handoff struct {
	*Receipt            // the last attempt's; nil if no attempt reached a verdict
	Attempts []*Receipt // one for each attempt, oldest first
	// MayBeLate says that fewer mails came than actions ran, so the claimed one may be an earlier attempt's.
	MayBeLate bool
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
		result.MayBeLate = err == nil && len(receipt.AlsoMatched) < len(result.Attempts)
		result.Receipt = receipt
		result.Attempts = append(result.Attempts, receipt)

		run.attemptsLeft--
		if err == nil || !receipt.Retryable || run.attemptsLeft == 0 || !run.hasTime() {
			return result, err
		}
		if receipt.Verdict == NoDelivery {
			run.pendingMails++
		}
		run.options.Pick = "newest"
	}
}

// handoffRun is the state of one call to Handoff.
type handoffRun struct {
	inbox        *Inbox
	options      ClaimOptions
	waitsEnd     time.Time
	attemptsLeft int // the current one included
	pendingMails int // of earlier attempts, which may still arrive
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

// waitForMail claims until it has a mail, a reason to act again, a permanent refusal, or no time left. The JavaScript
// client's budget.ts follows the same rules.
func (r *handoffRun) waitForMail(ctx context.Context) (*Receipt, error) {
	end := r.shareEnd()
	if err := r.waitForPendingMails(ctx, end); err != nil {
		return nil, err
	}
	for {
		r.options.Wait = waitUntil(end)
		receipt, err := r.inbox.Claim(ctx, r.options)
		if receipt == nil || endsAttempt(receipt.Verdict) || !r.hasTime() {
			return receipt, err
		}
		if receipt.Retryable {
			end = r.shareEnd()
		} else {
			// Another mail, such as a welcome, rules out acting again, but the right one may still come.
			end = r.waitsEnd
		}
	}
}

func endsAttempt(verdict Verdict) bool {
	return verdict == Claimed || verdict == NoDelivery || verdict == SMTPRejected
}

// waitForPendingMails lets the mail of earlier attempts arrive, so that the newest mail is this attempt's. Only their
// number tells them apart.
func (r *handoffRun) waitForPendingMails(ctx context.Context, end time.Time) error {
	if r.pendingMails == 0 {
		return nil
	}
	count := r.pendingMails + max(r.options.MinCount, 1)
	options := ExpectOptions{Filter: r.options.Filter, Wait: waitUntil(end), Settle: NoWait}
	expectation, err := r.inbox.ExpectCount(ctx, count, options)
	if expectation == nil {
		return err
	}
	return nil // with any other count, the claim takes what has come
}

// shareEnd returns when a wait that starts now ends. The attempts that are left share the time evenly.
func (r *handoffRun) shareEnd() time.Time {
	share := time.Until(r.waitsEnd) / time.Duration(r.attemptsLeft)
	return time.Now().Add(share)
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
