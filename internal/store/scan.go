package store

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sort"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// Span is a stretch of the order of commits, and the end from which to walk it.
type Span struct {
	After, UpTo int64
	Newest      bool
}

func (s Span) empty() bool { return s.After >= s.UpTo }

// past gives what is left once the walk has passed seq.
func (s Span) past(seq int64) Span {
	if s.Newest {
		s.UpTo = seq - 1
	} else {
		s.After = seq
	}
	return s
}

func (s Span) order() string {
	if s.Newest {
		return " DESC"
	}
	return ""
}

// Query is a search for mail.
type Query struct {
	Span
	Term  match.Term
	Limit int // the most to find; 0 is all
}

const (
	// directSpan is how much mail is opened one by one before the index is worth waiting for.
	directSpan = 64
	maxPage    = 256
)

// Scan finds the mail that meets the query, in order. The term alone decides what matches: postings and the search
// index only skip mail that cannot. No connection is held between mails.
func (s *Store) Scan(ctx context.Context, q Query) iter.Seq2[*match.Mail, error] {
	return func(yield func(*match.Mail, error) bool) {
		sc := s.newScan(ctx, q)
		sc.found = func(m *match.Mail) bool { return yield(m, nil) }
		if err := sc.run(); err != nil {
			yield(nil, err)
		}
	}
}

type scan struct {
	Query
	store      *Store
	ctx        context.Context
	key        string
	conditions string
	found      func(*match.Mail) bool
	count      int
	done       bool
}

// stateConditions narrow by what the summary would show.
var stateConditions = map[match.State]string{
	match.StateRead:       ` AND m.read`,
	match.StateUnread:     ` AND NOT m.read`,
	match.StateClaimed:    ` AND EXISTS (SELECT 1 FROM claims WHERE seq = m.seq)`,
	match.StateUnclaimed:  ` AND NOT EXISTS (SELECT 1 FROM claims WHERE seq = m.seq)`,
	match.StatePartlyFree: ` AND m.copies > (SELECT count(*) FROM claims WHERE seq = m.seq)`,
}

func (s *Store) newScan(ctx context.Context, q Query) *scan {
	sc := &scan{Query: q, store: s, ctx: ctx}
	for _, term := range q.Term.Required() {
		if sc.key == "" {
			sc.key = term.Key
		}
		if sc.conditions == "" {
			sc.conditions = stateConditions[term.State]
		}
	}
	return sc
}

func (sc *scan) run() error {
	rest := sc.Span
	if sc.key != "" || rest.UpTo-rest.After <= directSpan {
		// A recipient or run has few mails, and then the answer does not wait for the index.
		var err error
		if rest, err = sc.direct(rest, directSpan); err != nil || sc.done || rest.empty() {
			return err
		}
	}
	expression := gramExpression(sc.Term)
	if expression == "" {
		_, err := sc.direct(rest, -1)
		return err
	}
	// Where the index cannot be written, as on a full disk, the rest is still searched, only slowly.
	if err := sc.store.catchUp(sc.ctx, rest.UpTo); err != nil && !errors.Is(err, ErrFull) {
		return err
	}
	indexed, unindexed := rest, rest
	indexed.UpTo = min(max(sc.store.state.Load().indexed, rest.After), rest.UpTo)
	unindexed.After = indexed.UpTo
	steps := []func() error{
		func() error { return sc.indexed(indexed, expression) },
		func() error { _, err := sc.direct(unindexed, -1); return err },
	}
	if rest.Newest {
		slices.Reverse(steps)
	}
	if err := steps[0](); err != nil {
		return err
	}
	return steps[1]()
}

// direct tests mail page by page until it has seen budget of them (-1: all), and gives the span that is left.
func (sc *scan) direct(rest Span, budget int) (Span, error) {
	size := directSpan
	if sc.Limit > 0 {
		size = min(sc.Limit, maxPage)
	}
	for seen := 0; !rest.empty() && !sc.done && (budget < 0 || seen < budget); size = min(2*size, maxPage) {
		page, left, err := sc.page(rest, size)
		for i := 0; i < len(page) && err == nil && !sc.done; i++ {
			err = sc.test(match.NewMail(page[i], sc.store))
		}
		if err != nil {
			return rest, err
		}
		rest, seen = left, seen+len(page)
	}
	return rest, nil
}

// page reads the next candidates, and gives the span that is left after them.
func (sc *scan) page(span Span, size int) ([]*message.Summary, Span, error) {
	s := sc.store
	query, args := `FROM messages m`+withDigest+`WHERE m.seq > ? AND m.seq <= ?`+sc.conditions+` ORDER BY m.seq`, []any{span.After, span.UpTo}
	if sc.key != "" {
		query = `FROM postings p CROSS JOIN messages m ON m.seq = p.seq` + withDigest +
			`WHERE p.seq > ? AND p.seq <= ? AND p.key = ?` + sc.conditions + ` ORDER BY p.seq`
		args = append(args, sc.key)
	}
	// The cast stops SQLite from planning the statement anew for each value of the limit.
	page, err := queryAll(s.readers, s.readSummary, selectSummary+query+span.order()+` LIMIT CAST(? AS INTEGER)`, append(args, size)...)
	if err != nil || len(page) < size {
		return page, Span{}, err
	}
	return page, span.past(page[len(page)-1].Seq), nil
}

func (sc *scan) test(m *match.Mail) error {
	if err := sc.ctx.Err(); err != nil {
		return err
	}
	holds := sc.Term.Holds(m)
	if err := m.Err(); errors.Is(err, ErrNotFound) {
		return nil // deleted since its page was read
	} else if err != nil || !holds {
		return err
	}
	sc.count++
	sc.done = !sc.found(m) || sc.count == sc.Limit
	return nil
}

// Strays gives the newest mail in the span that had a recipient which was no inbox.
func (s *Store) Strays(span Span, limit int) ([]*message.Summary, error) {
	return queryAll(s.readers, s.readSummary, selectSummary+`FROM messages m INDEXED BY stray_messages`+withDigest+
		`WHERE m.stray AND m.seq > ? AND m.seq <= ? ORDER BY m.seq DESC LIMIT CAST(? AS INTEGER)`, span.After, span.UpTo, limit)
}

// SeqBefore gives a place before which no stored mail came at or after t.
func (s *Store) SeqBefore(t time.Time) (int64, error) {
	head := s.Head()
	place := head
	var failed error
	sort.Search(int(head), func(after int) bool {
		var seq, latest int64
		err := queryRow(s.readers, `SELECT seq, latest_at FROM messages WHERE seq > ? ORDER BY seq LIMIT 1`, []any{after}, &seq, &latest)
		if err != nil && !errors.Is(err, ErrNotFound) {
			failed = err
		} else if err == nil && latest >= millis(t) {
			place = min(place, seq-1)
		}
		return err != nil || latest >= millis(t)
	})
	return place, failed
}
