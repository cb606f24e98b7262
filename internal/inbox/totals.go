package inbox

import (
	"context"
	"sync/atomic"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// Tally is one page of a filter's mail, with counts of all of it.
type Tally struct {
	Messages        []*message.Summary
	Matches, Unread int64
}

// Paging picks a page by offset, newest first.
type Paging struct {
	Skip  int
	Limit int  // 0 is all
	Bare  bool // as in ListOptions
}

// Tally is List for doors that report how much matches. It pages and counts in one pass, so its cost grows with the
// count, but for an empty filter.
func (in *Inbox) Tally(ctx context.Context, f match.Filter, options Paging) (tally Tally, err error) {
	w, err := in.resolve(f)
	if err != nil {
		return tally, err
	}
	w.span.Newest = true
	q := store.Query{Span: w.span, Term: w.term()}
	all := f.IsEmpty()
	if all && options.Limit > 0 {
		q.Limit = options.Skip + options.Limit
	}
	err = in.each(ctx, q, func(m *match.Mail) error {
		if tally.Matches >= int64(options.Skip) && (options.Limit == 0 || len(tally.Messages) < options.Limit) {
			if !options.Bare {
				m.Digested()
			}
			if m.Err() != nil {
				return nil
			}
			tally.Messages = append(tally.Messages, m.Summary)
		}
		if tally.Matches++; !m.Read {
			tally.Unread++
		}
		return nil
	})
	if all {
		tally.Matches, tally.Unread = in.Counts()
	}
	return tally, err
}

// TagNames is Tags without the counts, which cost more as mail comes. A limit of -1 is all.
func (in *Inbox) TagNames(limit int) ([]string, error) { return in.store.TagNames(limit) }

// DeleteAll removes all mail, and tells feeds so in one event.
func (in *Inbox) DeleteAll(ctx context.Context, by string) error {
	ids, err := in.IDs(ctx, match.Filter{})
	if err != nil {
		return err
	}
	deleted, err := in.store.Delete(in.seqs(ids), by)
	in.totals.deleted.Add(int64(len(deleted)))
	in.announce(Event{Type: EventResync, Emptied: err == nil})
	return err
}

// Totals are what has happened since the service started.
type Totals struct{ Accepted, AcceptedBytes, Refused, Deleted int64 }

type totals struct{ accepted, acceptedBytes, refused, deleted atomic.Int64 }

// Totals reads nothing.
func (in *Inbox) Totals() Totals {
	t := &in.totals
	return Totals{t.accepted.Load(), t.acceptedBytes.Load(), t.refused.Load(), t.deleted.Load()}
}
