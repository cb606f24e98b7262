package handoff

import (
	"context"
	"fmt"
	"time"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
)

const (
	maxAlsoMatched = 10
	// longSpan is the length from which a claim has the store skip claimed mail.
	longSpan = 1000
)

// choice is the mail that a claim has picked. It keeps the values that the receipt needs, not the mail's body.
type choice struct {
	mail        *message.Summary
	claimed     bool // only a claim that may reread picks such a mail
	code, link  string
	reason      string
	date        time.Time // zero if the mail has none
	alsoMatched []string
}

// choose picks a mail from those that the claim has not ruled out, or returns errNoMail.
func (c *claim) choose(ctx context.Context) (chosen *choice, err error) {
	q := search.Query{Span: c.scope.After(c.seen), Term: c.scope.Term()}
	q.Newest = c.request.Pick == "newest" || c.mayReread
	claimedCounts := c.request.MinCount > 1 || c.mayReread
	skipClaimed := !claimedCounts && q.UpTo-q.After > longSpan
	if skipClaimed {
		q.Term = c.scope.Term(c.criteria.Unclaimed())
	}
	extractable := c.criteria.Extractable()

	matches := 0
	err = c.service.deps.Searcher.Each(ctx, q, func(m *content.Mail) error {
		claimed := c.criteria.ClaimedBy(m.Summary) != ""
		if claimed && !claimedCounts {
			matches++ // it may be given back, so it is not ruled out
			return nil
		}
		ok, err := m.Matches(ctx, extractable)
		if err != nil || !ok {
			return err
		}
		switch {
		case claimed && !c.mayReread:
		case chosen == nil:
			if chosen, err = c.newChoice(ctx, m, claimed); err != nil {
				return err
			}
		case len(chosen.alsoMatched) < maxAlsoMatched:
			chosen.alsoMatched = append(chosen.alsoMatched, m.ID)
		}
		matches++
		if c.hasEnough(chosen, matches) {
			return search.Stop
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if matches == 0 && !skipClaimed {
		c.seen = q.UpTo
	}
	if chosen == nil || matches < c.request.MinCount {
		return nil, errNoMail
	}
	return chosen, nil
}

// hasEnough reports whether more mail could no longer change the receipt.
func (c *claim) hasEnough(chosen *choice, matches int) bool {
	if chosen == nil || matches < c.request.MinCount {
		return false
	}
	return c.mayReread || len(chosen.alsoMatched) == maxAlsoMatched
}

func (c *claim) newChoice(ctx context.Context, m *content.Mail, claimed bool) (*choice, error) {
	if err := m.Load(ctx, match.PartBody); err != nil {
		return nil, err
	}
	chosen := &choice{
		mail:        m.Summary,
		claimed:     claimed,
		code:        c.criteria.Code(m.Body),
		link:        c.criteria.Link(m.Body),
		reason:      c.criteria.Reason(&m.Mail),
		alsoMatched: []string{},
	}
	if date, ok := m.Head.Date(); ok {
		chosen.date = date
	}
	return chosen, nil
}

// describe fills in the part of a receipt that only a claim with a mail has.
func (ch *choice) describe(r *Receipt, claimID store.Serial) {
	r.Verdict = verdict.Claimed
	r.ClaimID = new(claimID.String())
	r.MessageID = &ch.mail.ID
	r.Subject = &ch.mail.Subject
	r.Code = optional.Of(ch.code)
	r.VerificationURL = optional.Of(ch.link)
	r.MatchReason = &ch.reason
	r.AlsoMatched = ch.alsoMatched
	r.QueuedAt = message.Optional(ch.date)
	r.ReceivedAt = message.Optional(ch.mail.ReceivedAt)
	r.Explanation = fmt.Sprintf("Claimed a matching mail after %d ms.", r.ElapsedMs)
	if len(ch.alsoMatched) > 0 {
		r.Explanation += " Other free mail matched too: see alsoMatched."
	}
}

// rereadReceipt is the answer for a mail that was claimed before.
func (ch *choice) rereadReceipt() *Receipt {
	return &Receipt{
		Verdict:         verdict.Claimed,
		MessageID:       &ch.mail.ID,
		Code:            optional.Of(ch.code),
		VerificationURL: optional.Of(ch.link),
	}
}
