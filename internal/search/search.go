// Package search finds stored mail. A match.Term alone decides what matches; postings and the index only skip mail
// that cannot, so no answer depends on how far the index has come.
package search

import (
	"cmp"
	"context"
	"errors"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// Stop ends a search without an error when a visit function returns it.
var Stop = errors.New("stop the search") //nolint:staticcheck // named like fs.SkipAll: it is no failure

// directMails is how many mails are tested one by one before the index is worth waiting for.
const directMails = 64

// Query is a search for mail.
type Query struct {
	store.Span
	Term  match.Term
	Limit int // the most to find; 0 is all

	// ReadAhead lets the search test many mails at once. It suits a caller whose visit never returns Stop.
	ReadAhead bool
}

// Searcher plans and runs searches. It is safe for concurrent use.
type Searcher struct {
	db     *store.Store
	loader *content.Loader
	index  *Index
}

// New makes a searcher.
func New(db *store.Store, loader *content.Loader, index *Index) *Searcher {
	return &Searcher{db: db, loader: loader, index: index}
}

// Each calls visit for the mail that meets the query, in order, and closes each mail afterwards. It skips a mail for
// which visit returns store.ErrNotFound, since that one has just been deleted. No connection is held during a visit.
func (s *Searcher) Each(ctx context.Context, q Query, visit func(*content.Mail) error) error {
	if q.IsEmpty() {
		return nil
	}
	sc := &scan{Searcher: s, query: q, selection: selectionOf(q.Term), visit: visit}
	if err := sc.run(ctx); !errors.Is(err, Stop) {
		return err
	}
	return nil
}

// Summaries returns the mail that meets the query.
func (s *Searcher) Summaries(ctx context.Context, q Query) (found []*message.Summary, err error) {
	err = s.Each(ctx, q, func(m *content.Mail) error {
		found = append(found, m.Summary)
		return nil
	})
	return found, err
}

// selectionOf takes the first posting key and the first state that the term requires.
func selectionOf(term match.Term) (selection store.Selection) {
	for _, required := range term.Required() {
		selection.PostingKey = cmp.Or(selection.PostingKey, required.Hints.PostingKey)
		selection.State = cmp.Or(selection.State, required.Hints.State)
	}
	return selection
}

// run chooses where candidates come from.
func (sc *scan) run(ctx context.Context) error {
	rest := sc.query.Span
	isKeyed := sc.selection.PostingKey != ""
	stored, _ := sc.db.Messages.Counts()
	if isKeyed || min(stored, rest.UpTo-rest.After) <= directMails {
		// A recipient or run usually has few mails.
		var err error
		if rest, err = sc.readDirectly(ctx, rest, directMails); err != nil || rest.IsEmpty() {
			return err
		}
	}
	expression := queryOf(sc.query.Term, sc.index.sample.Load())
	if expression == "" {
		return sc.readAllDirectly(ctx, rest)
	}
	switch {
	case isKeyed:
		// One test's search does not wait for other tests' mail to be indexed. It reads its own directly.
	case sc.query.ReadAhead && sc.index.beginBacklogRead():
		defer func() { sc.index.endBacklogRead(sc.readDirectlySoFar) }()
	default:
		// Where the index cannot be written, as on a full disk, the rest is still searched, only slowly.
		if err := sc.index.Update(ctx, rest.UpTo); err != nil && !errors.Is(err, store.ErrFull) {
			return err
		}
	}
	indexed, unindexed := rest, rest
	indexed.UpTo = min(max(sc.db.Index.Head(), rest.After), rest.UpTo)
	unindexed.After = indexed.UpTo
	if rest.Newest {
		if err := sc.readAllDirectly(ctx, unindexed); err != nil {
			return err
		}
		return sc.readIndex(ctx, indexed, expression)
	}
	if err := sc.readIndex(ctx, indexed, expression); err != nil {
		return err
	}
	return sc.readAllDirectly(ctx, unindexed)
}
