package search

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// minAheadBytes is how much mail a page must have for several cores to be worth starting.
const minAheadBytes = 64 << 10

// testPage visits the mail of a page that matches.
func (sc *scan) testPage(ctx context.Context, page []*message.Summary) error {
	if !sc.isWorthReadingAhead(page) {
		for _, summary := range page {
			if err := sc.test(ctx, sc.loader.Mail(summary)); err != nil {
				return err
			}
		}
		return nil
	}
	matches, err := sc.matchInParallel(ctx, page)
	if err != nil {
		return err
	}
	for i, summary := range page {
		if !matches[i] {
			continue
		}
		m := sc.loader.Mail(summary)
		err := sc.accept(m)
		m.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func (sc *scan) isWorthReadingAhead(page []*message.Summary) bool {
	if !sc.query.ReadAhead || len(page) < 2 {
		return false
	}
	var unindexedBytes int64
	for _, summary := range page {
		if summary.Preview == nil {
			unindexedBytes += summary.Size
		}
	}
	if unindexedBytes < minAheadBytes {
		return false
	}
	answer, _ := sc.query.Term.Evaluate(&match.Mail{Summary: page[0]})
	return answer == match.Maybe
}

func (sc *scan) matchInParallel(ctx context.Context, page []*message.Summary) ([]bool, error) {
	matches := make([]bool, len(page))
	var taken atomic.Int64
	var workers errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() (err error) {
			for err == nil && ctx.Err() == nil {
				i := taken.Add(1) - 1
				if i >= int64(len(page)) {
					return nil
				}
				matches[i], err = sc.matchAlone(ctx, page[i])
			}
			return cmp.Or(err, ctx.Err())
		})
	}
	return matches, workers.Wait()
}

// matchAlone turns a panic into an error, since no handler is above its goroutine to do that.
func (sc *scan) matchAlone(ctx context.Context, summary *message.Summary) (matches bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("search message %s: %w: %v", summary.ID, content.ErrUnreadable, cause)
		}
	}()
	m := sc.loader.Mail(summary)
	defer m.Close()
	matches, err = m.Matches(ctx, sc.query.Term)
	return matches, store.IgnoreNotFound(err)
}
