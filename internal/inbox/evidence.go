package inbox

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/store"
)

// How much a diagnosis reads, however full the store is.
const (
	evidenceMails  = 50
	evidenceStrays = 500
	evidenceTraces = 10
)

// gather reads what a diagnosis needs. All of it is selected by the claim's own recipient or run, or is mail for
// no inbox, so traffic to other inboxes can push nothing out of these bounded lists.
func (c *claim) gather(ctx context.Context) (match.Evidence, error) {
	in := c.in
	e := match.Evidence{
		Want: c.want, Run: c.window.run, IsInbox: c.inbox != nil, MinCount: c.MinCount, Preview: c.Preview,
		Now: time.Now(), Boundary: c.at, Started: in.started,
		IsTaken: func(address string) bool {
			box, err := in.store.InboxAt(address)
			return err == nil && (!box.IsLease() || box.Live(time.Now()))
		},
		TestName: func(claimID string) string {
			receipt, err := in.ClaimReceipt(message.Claim{ID: claimID})
			if err != nil {
				return ""
			}
			return optional.OrZero(receipt.Test)
		},
	}
	if e.Boundary.IsZero() {
		e.Boundary = c.began // a cursor from before a restart, or a message's own
	}
	if last := in.lastConnected.Load(); last != 0 {
		e.LastConnected = time.UnixMilli(last)
	}
	return e, errors.Join(c.gatherMail(ctx, &e), c.gatherTraces(&e), c.gatherEarlier(ctx, &e))
}

func (c *claim) gatherMail(ctx context.Context, e *match.Evidence) (err error) {
	q := store.Query{Span: c.span, Term: c.term(), Limit: max(evidenceMails, c.MinCount)}
	q.Newest = true
	if e.Mails, err = c.in.collect(ctx, q); err != nil {
		return err
	}
	scope := window{since: c.since}
	switch {
	case c.recipient() != "":
		scope.terms = []match.Term{match.To(c.recipient())}
		strays, err := c.in.store.Strays(c.span, evidenceStrays)
		if err != nil {
			return err
		}
		for _, stray := range strays {
			if !stray.ReceivedAt.Before(c.since) {
				e.Strays = append(e.Strays, c.in.Open(stray))
			}
		}
	case c.window.run != "":
		scope.terms = []match.Term{match.InRun(c.window.run)}
	default:
		return nil
	}
	for _, term := range []match.Term{scope.term(), scope.term(c.want.Free())} { // free mail may be older than the rest
		others, err := c.in.collect(ctx, store.Query{Span: q.Span, Term: term, Limit: evidenceMails})
		if e.Mails = append(e.Mails, others...); err != nil {
			return err
		} else if len(others) < evidenceMails {
			break
		}
	}
	slices.SortStableFunc(e.Mails, func(a, b *match.Mail) int { return cmp.Compare(b.Seq, a.Seq) })
	e.Mails = slices.CompactFunc(e.Mails, func(a, b *match.Mail) bool { return a.Seq == b.Seq })
	return nil
}

func (c *claim) gatherTraces(e *match.Evidence) (err error) {
	nameless := c.traces(1)
	nameless.Nameless = true
	if e.Nameless, err = c.in.store.Attempts(nameless); err != nil {
		return err
	}
	if c.recipient() == "" && c.window.run == "" {
		// With nobody named, a deleted mail counts only if what is known of it fits.
		e.Deleted, err = c.in.deletedMatches(c.window, 0, evidenceStrays)
		return err
	}
	if e.Attempts, err = c.in.store.Attempts(c.traces(evidenceTraces)); err != nil {
		return err
	}
	e.Deleted, err = c.in.store.Deletions(c.traces(evidenceTraces))
	return err
}

func (c *claim) gatherEarlier(ctx context.Context, e *match.Evidence) error {
	start := e.Boundary.Add(-match.StaleWindow)
	after, err := c.in.store.SeqBefore(start)
	if err != nil {
		return err
	}
	if c.inbox != nil {
		after = max(after, c.inbox.CreatedAfter)
	}
	e.Earlier, err = c.in.collect(ctx, store.Query{
		Span: store.Span{After: after, UpTo: min(c.span.After, c.span.UpTo), Newest: true},
		Term: window{terms: c.terms, since: start}.term(), Limit: evidenceMails,
	})
	return err
}

// deletedMatches gives the deleted mail that met the window, or may have: its body and headers are gone.
func (in *Inbox) deletedMatches(w window, seen int64, limit int) ([]message.Deleted, error) {
	q := w.traces(limit)
	q.After = max(q.After, seen)
	all, err := in.store.Deletions(q)
	term := w.term()
	return slices.DeleteFunc(all, func(gone message.Deleted) bool { return term.BySummary(in.Open(&gone.Summary)) == match.No }), err
}
