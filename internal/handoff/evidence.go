package handoff

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/phrase"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
	"github.com/catcher-mail/catcher/internal/window"
)

// How much a diagnosis reads, however full the store is.
const (
	evidenceMails      = 50
	evidenceNonInbox   = 500
	evidenceTombstones = 500
)

// diagnosis gathers the evidence for one failed claim. All of it is selected by the claim's own recipient or run, or
// is mail for no inbox, so traffic to other inboxes can push nothing out of these bounded lists.
type diagnosis struct {
	Dependencies
	claims   *Claims
	request  ClaimRequest
	window   window.Window
	criteria match.Criteria
	evidence verdict.Evidence

	mayReread bool // see Claims.Newest
}

func (c *claim) diagnose(ctx context.Context, open *verdict.OpenTransaction, inWindow int64) (verdict.Diagnosis, error) {
	deps := c.service.deps
	d := &diagnosis{Dependencies: deps, claims: c.service, request: c.request, window: c.scope.Window, criteria: c.criteria}
	d.mayReread = c.mayReread
	d.evidence = verdict.Evidence{
		Target:         targetOf(d.window),
		Ports:          deps.Ports,
		MinCount:       c.request.MinCount,
		HasSince:       !d.window.Since.IsZero(),
		Now:            time.Now(),
		Boundary:       d.window.BoundaryAt,
		Started:        deps.Mail.Stats().Started,
		LastConnected:  deps.Faults.LastConnected(),
		LastOutOfFiles: deps.Faults.LastOutOfFiles(),
		LastFull:       deps.DB.LastFull(),
		InWindow:       inWindow,
	}
	if d.evidence.Recipient != "" || d.evidence.Run != "" { // otherwise it may be any test's
		d.evidence.Open = open
	}
	if d.window.Inbox != nil {
		d.evidence.InboxCreatedAfter = d.window.Inbox.CreatedAfter
	}
	if d.evidence.Boundary.IsZero() {
		d.evidence.Boundary = c.began // a cursor from before a restart, or a message's own
	}
	err := errors.Join(d.gatherArrivals(ctx), d.gatherHistory(ctx), d.gatherMisaddressed(ctx), d.gatherEarlier(ctx))
	if err != nil {
		return verdict.Diagnosis{}, err
	}
	result := verdict.Diagnose(d.evidence)
	for i := range result.Observed {
		if err := d.addContent(ctx, &result.Observed[i]); store.IgnoreNotFound(err) != nil {
			return verdict.Diagnosis{}, err
		}
	}
	return result, nil
}

func (d *diagnosis) gatherArrivals(ctx context.Context) error {
	summaries, err := d.findArrivals(ctx)
	if err != nil {
		return err
	}
	for _, summary := range summaries {
		arrival, err := d.examine(ctx, summary)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		d.evidence.Arrivals = append(d.evidence.Arrivals, arrival)
	}
	return nil
}

// findArrivals returns the newest mail that meets the filter, and other mail for its recipient or run, newest first.
func (d *diagnosis) findArrivals(ctx context.Context) ([]*message.Summary, error) {
	q := search.Query{Span: d.window.Span, Term: d.window.Term(), Limit: max(evidenceMails, d.evidence.MinCount)}
	q.Newest = true
	found, err := d.Searcher.Summaries(ctx, q)
	if err != nil {
		return nil, err
	}
	wider := window.Window{Since: d.window.Since}
	switch {
	case d.window.Inbox != nil:
		wider.Terms = []match.Term{match.ForInbox(d.window.Inbox.Address, int64(d.window.Inbox.ID))}
	case d.evidence.Recipient != "":
		wider.Terms = []match.Term{match.To(d.evidence.Recipient)}
	case d.window.Run != "":
		wider.Terms = []match.Term{match.InRun(d.window.Run)}
	default:
		return found, nil
	}
	// The second search is for unclaimed mail that is older than all that the first had room for.
	for _, term := range []match.Term{wider.Term(), wider.Term(d.criteria.Unclaimed())} {
		others, err := d.Searcher.Summaries(ctx, search.Query{Span: q.Span, Term: term, Limit: evidenceMails})
		if err != nil {
			return nil, err
		}
		found = append(found, others...)
		if len(others) < evidenceMails {
			break
		}
	}
	slices.SortStableFunc(found, func(a, b *message.Summary) int { return cmp.Compare(b.Seq, a.Seq) })
	return slices.CompactFunc(found, func(a, b *message.Summary) bool { return a.Seq == b.Seq }), nil
}

func (d *diagnosis) examine(ctx context.Context, summary *message.Summary) (arrival verdict.Arrival, err error) {
	m := d.Loader.Mail(summary)
	defer m.Close()
	arrival = verdict.Arrival{Summary: summary, ClaimedBy: d.criteria.ClaimedBy(summary)}
	arrival.Mismatch, err = firstFailure(ctx, m, d.criteria.Terms)
	if err != nil || arrival.Mismatch != nil {
		return arrival, err
	}
	if d.mayReread {
		arrival.ClaimedBy = "" // that would not have kept it from this reader
	}
	if arrival.ClaimedBy != "" {
		if receipt, err := d.claims.Receipt(arrival.ClaimedBy); err == nil { // it may have been given back just now
			arrival.ClaimedByTest = optional.OrZero(receipt.Test)
			arrival.ClaimedBySameTest = d.isSameTest(receipt)
		}
	}
	arrival.NotExtracted, err = firstFailure(ctx, m, d.criteria.Extractable().Required())
	return arrival, err
}

// isSameTest goes by the test's name and attempt or, where the claims have no name, by their inbox.
func (d *diagnosis) isSameTest(other *Receipt) bool {
	if optional.OrZero(other.Test) != d.request.Test || optional.OrZero(other.Attempt) != optional.OrZero(d.request.Attempt) {
		return false
	}
	sameInbox := d.window.Inbox != nil && optional.OrZero(other.InboxID) == d.window.Inbox.ID.String()
	return d.request.Test != "" || sameInbox
}

// firstFailure says how a mail fails the first term that it fails, or returns nil if it meets them all.
func firstFailure(ctx context.Context, m *content.Mail, terms []match.Term) (phrase.Text, error) {
	for _, term := range terms {
		matches, err := m.Matches(ctx, term)
		if err != nil {
			return nil, err
		}
		if matches {
			continue
		}
		if err := m.Load(ctx, term.NeedsToExplain()); err != nil {
			return nil, err
		}
		return term.WhyNot(&m.Mail), nil
	}
	return nil, nil
}

func (d *diagnosis) gatherHistory(ctx context.Context) (err error) {
	e := &d.evidence
	noRecipient := d.window.History(1)
	noRecipient.NoRecipient = true
	if e.NoRecipient, err = d.DB.Attempts.Find(noRecipient); err != nil {
		return err
	}
	if e.Recipient != "" || e.Run != "" {
		if e.Attempts, err = failedDeliveries(ctx, d.Dependencies, d.window); err != nil {
			return err
		}
	}
	deleted, err := tombstonesIn(d.DB, d.window, 0, evidenceTombstones)
	// A mail that was claimed before it was deleted would not have been there for this claim anyway.
	e.Tombstones = slices.DeleteFunc(deleted, func(gone verdict.DeletedMail) bool { return d.criteria.ClaimedBy(&gone.Summary) != "" })
	return err
}

func (d *diagnosis) gatherMisaddressed(ctx context.Context) error {
	e := &d.evidence
	if e.Recipient == "" {
		return nil
	}
	candidates, err := d.DB.Messages.ForNoInbox(d.window.Span, evidenceNonInbox)
	if err != nil {
		return err
	}
	anyRecipient := d.window
	anyRecipient.Terms = slices.DeleteFunc(slices.Clone(d.window.Terms), func(t match.Term) bool { return t.Recipient() != "" })
	rest := anyRecipient.Term(d.criteria.Extractable())

	for _, summary := range candidates {
		if len(e.Misaddressed) == verdict.MaxObserved {
			break
		}
		if len(summary.Claims) > 0 || summary.Envelope.IsFor(e.Recipient) {
			continue
		}
		reason := verdict.MisaddressReason(e.Target, summary, d.isInbox)
		if reason == nil {
			continue
		}
		m := d.Loader.Mail(summary)
		matches, err := m.Matches(ctx, rest)
		m.Close()
		if store.IgnoreNotFound(err) != nil {
			return err
		}
		if matches {
			e.Misaddressed = append(e.Misaddressed, verdict.Misaddressed{Summary: summary, Reason: reason})
		}
	}
	return nil
}

func (d *diagnosis) isInbox(address string) bool {
	inbox, err := d.DB.Inboxes.ByAddress(address)
	return err == nil && inbox.OwnsAddress(time.Now())
}

func (d *diagnosis) gatherEarlier(ctx context.Context) error {
	earlier := d.window
	earlier.Since = d.evidence.Boundary.Add(-verdict.StaleWindow)
	after, err := d.DB.Messages.SeqBefore(earlier.Since)
	if err != nil {
		return err
	}
	// A generated address had no mail before its inbox. For a lease, the window's terms leave out earlier leases' mail.
	if d.window.Inbox != nil && !d.window.Inbox.IsLease() {
		after = max(after, d.window.Inbox.CreatedAfter)
	}
	q := search.Query{
		Span:  store.Span{After: after, UpTo: min(d.window.Span.After, d.window.Span.UpTo), Newest: true},
		Term:  earlier.Term(),
		Limit: evidenceMails,
	}
	claimable := match.And(d.criteria.Unclaimed(), d.criteria.Extractable())
	return d.Searcher.Each(ctx, q, func(m *content.Mail) error {
		matches, err := m.Matches(ctx, claimable)
		if matches {
			d.evidence.Earlier = append(d.evidence.Earlier, m.Summary)
		}
		return err
	})
}

// addContent adds the codes, and if asked the first words, of a near miss that is still stored.
func (d *diagnosis) addContent(ctx context.Context, observed *verdict.Observed) error {
	m, err := d.Mail.Open(ctx, observed.MessageID)
	if err != nil {
		return err
	}
	defer m.Close()
	observed.CodesFound = m.Body.Codes()
	// The claim's own pattern may find a code that is found in no other way.
	if asked := d.criteria.Code(m.Body); asked != "" && !slices.Contains(observed.CodesFound, asked) {
		observed.CodesFound = append(observed.CodesFound, asked)
	}
	if d.request.Preview {
		observed.Preview = m.Body.Snippet()
	}
	return nil
}
