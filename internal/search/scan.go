package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/store"
)

// Pages start small and grow, so that a search which ends early has read little.
const (
	maxPage     = 256
	firstBlocks = 8
	maxBlocks   = 2048
)

// scan is one search under way. Its methods return Stop once it has found enough.
type scan struct {
	*Searcher
	query     Query
	selection store.Selection
	visit     func(*content.Mail) error
	found     int

	readDirectlySoFar int
}

func (sc *scan) readAllDirectly(ctx context.Context, span store.Span) error {
	_, err := sc.readDirectly(ctx, span, math.MaxInt)
	return err
}

// readDirectly tests the selection page by page until it has tested atLeast mails, and returns the span that is left.
func (sc *scan) readDirectly(ctx context.Context, rest store.Span, atLeast int) (store.Span, error) {
	size := min(cmp.Or(sc.query.Limit, directMails), maxPage)
	for tested := 0; tested < atLeast && !rest.IsEmpty(); {
		page, err := sc.db.Messages.Page(rest, sc.selection, size)
		if err != nil {
			return rest, err
		}
		sc.readDirectlySoFar += len(page)
		if err := sc.testPage(ctx, page); err != nil {
			return rest, err
		}
		if !store.IsFullPage(page, size) {
			return store.Span{}, nil
		}
		rest = rest.Past(page[len(page)-1].Seq)
		tested += len(page)
		size = min(2*size, maxPage)
	}
	return rest, nil
}

// readIndex tests the mail of those blocks in which the index finds the expression.
func (sc *scan) readIndex(ctx context.Context, rest store.Span, expression string) error {
	for size := firstBlocks; !rest.IsEmpty(); size = min(4*size, maxBlocks) {
		blocks, err := sc.db.Index.FindBlocks(rest, expression, size)
		if err != nil {
			return err
		}
		for _, block := range blocks {
			block = store.Span{After: max(block.After, rest.After), UpTo: min(block.UpTo, rest.UpTo), Newest: rest.Newest}
			if block.IsEmpty() {
				continue // another row of a block that is done
			}
			if err := sc.readBlock(ctx, block); err != nil {
				return err
			}
			if rest.Newest {
				rest.UpTo = block.After
			} else {
				rest.After = block.UpTo
			}
		}
		if len(blocks) < size {
			break
		}
	}
	return nil
}

// readBlock rules out what it can by the block's search texts, and reads summaries only for the mail that is left.
func (sc *scan) readBlock(ctx context.Context, block store.Span) error {
	rows, err := sc.db.Index.Texts(block)
	if err != nil {
		return err
	}
	var seqs []int64
	texts := map[int64]string{}
	for _, row := range rows {
		answer, _ := sc.query.Term.Evaluate(&match.Mail{SearchText: row.Text})
		if answer != match.No {
			seqs = append(seqs, row.Seq)
			texts[row.Seq] = row.Text
		}
	}
	if len(seqs) == 0 {
		return ctx.Err()
	}
	if block.Newest {
		slices.Reverse(seqs)
	}
	for summary, err := range sc.db.Messages.Each(seqs) {
		if err != nil {
			return err
		}
		m := sc.loader.Mail(summary)
		m.SearchText = texts[summary.Seq]
		if err := sc.test(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

func (sc *scan) test(ctx context.Context, m *content.Mail) error {
	defer m.Close()
	if err := ctx.Err(); err != nil {
		return err
	}
	matches, err := m.Matches(ctx, sc.query.Term)
	if err != nil || !matches {
		return store.IgnoreNotFound(err)
	}
	return sc.accept(m)
}

func (sc *scan) accept(m *content.Mail) error {
	if err := sc.visit(m); err != nil {
		return store.IgnoreNotFound(err)
	}
	sc.found++
	if sc.found == sc.query.Limit {
		return Stop
	}
	return nil
}
