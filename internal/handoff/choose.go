package handoff

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/phrase"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/verdict"
)

const maxAlsoMatched = 10

// choice is the mail that a claim has picked. It keeps the values that the receipt needs, not the mail's body.
type choice struct {
	mail        *message.Summary
	claimed     bool // only a claim that may reread picks such a mail
	code, link  string
	allCodes    []string
	reason      phrase.Text
	date        time.Time // zero if the mail has none
	alsoMatched []string
}

// choose picks a mail from those that the claim has not ruled out, or returns errNoMail.
func (c *claim) choose(ctx context.Context) (chosen *choice, err error) {
	c.forgetOutdatedProgress()
	if err := c.awaitMinCount(ctx); err != nil {
		return nil, err
	}
	newestFirst := c.request.Pick == "newest" || c.mayReread
	term := c.scope.Term(c.criteria.Unclaimed(), c.criteria.Extractable())
	limit := 1 + maxAlsoMatched
	if c.mayReread {
		term = c.scope.Term(c.criteria.Extractable())
		limit = 1
	}
	var found []int64 // seqs
	visit := func(m *content.Mail) (err error) {
		if chosen != nil {
			chosen.alsoMatched = append(chosen.alsoMatched, m.ID)
		} else if chosen, err = c.newChoice(ctx, m); err != nil {
			return err
		}
		found = append(found, m.Seq)
		return nil
	}
	for _, span := range c.ruledOut.remaining(c.scope.Span, newestFirst) {
		if len(found) == limit {
			break
		}
		q := search.Query{Span: span, Term: term, Limit: limit - len(found)}
		if err := c.service.deps.Searcher.Each(ctx, q, visit); err != nil {
			return nil, err
		}
	}
	if chosen == nil {
		c.ruleOut(c.scope.Span.UpTo)
		return nil, errNoMail
	}
	if newestFirst {
		c.ruleOutAfter(chosen.mail.Seq)
	}
	if !newestFirst || len(found) < limit { // the search has reached the oldest match
		c.ruleOut(slices.Min(found) - 1)
	}
	return chosen, nil
}

// awaitMinCount counts the matches that have come since it last did, and returns errNoMail while they are too few.
func (c *claim) awaitMinCount(ctx context.Context) error {
	missing := c.request.MinCount - c.counted.matches
	if c.request.MinCount <= 1 || missing <= 0 {
		return nil
	}
	q := search.Query{Span: c.scope.After(c.counted.upTo), Term: c.scope.Term(c.criteria.Extractable()), Limit: missing}
	found, err := c.service.deps.Searcher.Summaries(ctx, q)
	if err != nil {
		return err
	}
	c.counted.matches += len(found)
	c.counted.upTo = q.UpTo
	if len(found) < missing {
		return errNoMail
	}
	return nil
}

func (c *claim) newChoice(ctx context.Context, m *content.Mail) (*choice, error) {
	if err := m.Load(ctx, match.PartBody); err != nil {
		return nil, err
	}
	chosen := &choice{
		mail:        m.Summary,
		claimed:     c.criteria.ClaimedBy(m.Summary) != "",
		code:        c.criteria.Code(m.Body),
		link:        c.criteria.Link(m.Body),
		reason:      c.criteria.Reason(&m.Mail),
		alsoMatched: []string{},
	}
	if c.mayBeRedacted() {
		chosen.allCodes = m.Body.Codes()
	}
	if date, ok := m.Head.Date(); ok {
		chosen.date = date
	}
	return chosen, nil
}

// mayBeRedacted reports whether the receipt can reach a redactor: in the answer, in the answer to a repeat, in its run's
// report, or as a test's name in the log. Only then are the mail's other codes needed, which takes reading both bodies.
func (c *claim) mayBeRedacted() bool {
	return c.request.Redacted || c.request.Key != "" || c.scope.filedUnder != "" || c.request.Test != ""
}

// describe fills in the part of a receipt that only a claim with a mail has.
func (ch *choice) describe(r *record) {
	r.Verdict = verdict.Claimed
	r.ClaimID = new(r.ID)
	r.MessageID = &ch.mail.ID
	r.Subject = &ch.mail.Subject
	r.Code = optional.Of(ch.code)
	r.VerificationURL = optional.Of(ch.link)
	r.AllCodes = ch.allCodes
	r.MatchReason = new(ch.reason.String())
	r.AlsoMatched = ch.alsoMatched
	r.QueuedAt = message.Optional(ch.date)
	r.ReceivedAt = message.Optional(ch.mail.ReceivedAt)
	r.Explanation = fmt.Sprintf("Claimed a matching mail after %d ms.", r.ElapsedMs)
	if len(ch.alsoMatched) > 0 {
		r.Explanation += " Other unclaimed mail matched too: see alsoMatched."
	}
	r.Wording = &wording{Explanation: phrase.Sprintf("%s", r.Explanation), MatchReason: ch.reason}
}

// reread is the answer for a mail that was claimed before.
func (ch *choice) reread() *record {
	return &record{Receipt: Receipt{
		Verdict:         verdict.Claimed,
		MessageID:       &ch.mail.ID,
		Code:            optional.Of(ch.code),
		VerificationURL: optional.Of(ch.link),
	}}
}
