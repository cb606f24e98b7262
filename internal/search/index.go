package search

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// indexFormat is part of the index's version. Raise it with any change to grams, search texts or previews.
const indexFormat = "4"

const (
	batchMails  = 1024
	batchBytes  = 8 << 20
	ownRowSize  = 128 << 10 // a larger mail starts a row, so that several are parsed at once
	maxKeptText = 256 << 10 // a search reads a block's texts at once, so a longer one is made again when needed
)

// Index derives previews, search texts and grams from stored mail. It is safe for concurrent use.
type Index struct {
	db       *store.Store
	loader   *content.Loader
	log      *slog.Logger
	updating *semaphore.Weighted // a lock that a context can interrupt
	gramSets sync.Pool
	backlog  backlogReads
	sample   atomic.Pointer[sample] // nil while the index is small
}

// OpenIndex empties the index if another release of catcher made it, since that one may extract other codes and links.
func OpenIndex(db *store.Store, loader *content.Loader, release string, log *slog.Logger) (*Index, error) {
	if err := db.Index.UseVersion(indexFormat + " " + release); err != nil {
		return nil, fmt.Errorf("reset the search index: %w", err)
	}
	index := &Index{db: db, loader: loader, log: log, updating: semaphore.NewWeighted(1)}
	index.gramSets.New = func() any { return &gramSet{} }
	return index, nil
}

// Update indexes all mail up to a sequence number. It parses one batch while the writer commits the one before.
func (ix *Index) Update(ctx context.Context, upTo int64) error {
	if ix.db.Index.Head() >= upTo {
		return nil
	}
	if err := ix.updating.Acquire(ctx, 1); err != nil {
		return err
	}
	defer ix.updating.Release(1)

	var saving errgroup.Group
	for after := ix.db.Index.Head(); after < upTo; {
		rows, reached, readErr := ix.readBatch(ctx, store.Span{After: after, UpTo: upTo})
		if err := errors.Join(readErr, saving.Wait()); err != nil {
			return err
		}
		saving.Go(func() error { return ix.db.Index.Add(rows, reached) })
		after = reached
	}
	err := saving.Wait()
	if ix.db.Head()-ix.db.Index.Head() < minBacklog {
		ix.backlog.mails.Store(0)
	}
	return err
}

// readBatch makes the rows for the first mails of a span, and returns the sequence number that they reach.
func (ix *Index) readBatch(ctx context.Context, span store.Span) (rows []store.IndexRow, reached int64, err error) {
	groups, reached, err := ix.groupByRow(span)
	if err != nil {
		return nil, 0, err
	}
	rows = make([]store.IndexRow, len(groups))
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	for i, group := range groups {
		parsing.Go(func() (err error) {
			rows[i], err = ix.readRow(ctx, group)
			return err
		})
	}
	return rows, reached, parsing.Wait()
}

func (ix *Index) groupByRow(span store.Span) (groups [][]*message.Summary, reached int64, err error) {
	mails, err := ix.db.Messages.Page(span, store.Selection{}, batchMails)
	if err != nil {
		return nil, 0, err
	}
	reached = span.UpTo
	if store.IsFullPage(mails, batchMails) {
		reached = mails[len(mails)-1].Seq
	}
	var size int64
	for i, m := range mails {
		if size > batchBytes {
			return groups, m.Seq - 1, nil
		}
		if i == 0 || m.Size > ownRowSize || store.IndexBlock(m.Seq) != store.IndexBlock(mails[i-1].Seq) {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], m)
		size += m.Size
	}
	return groups, reached, nil
}

func (ix *Index) readRow(ctx context.Context, mails []*message.Summary) (store.IndexRow, error) {
	grams := ix.gramSets.Get().(*gramSet)
	var row store.IndexRow
	for _, summary := range mails {
		var indexed store.IndexedMail
		err := ix.guardParse(summary, func(skip bool) (err error) {
			if skip {
				grams.hasAny = true
				return nil
			}
			indexed, err = ix.readMail(ctx, summary, grams)
			return err
		})
		if errors.Is(err, content.ErrUnreadable) {
			// A mail that stopped the index would stop every search, at every start.
			ix.log.Error("cannot index a mail", "message_id", summary.ID)
		} else if store.IgnoreNotFound(err) != nil {
			return store.IndexRow{}, err
		}
		indexed.Seq = summary.Seq
		row.Mails = append(row.Mails, indexed)
	}
	row.Tokens = grams.drain()
	ix.gramSets.Put(grams)
	return row, nil
}

func (ix *Index) readMail(ctx context.Context, summary *message.Summary, grams *gramSet) (_ store.IndexedMail, err error) {
	defer func() {
		if recover() != nil {
			err = content.ErrUnreadable
		}
	}()
	m := ix.loader.Mail(summary)
	defer m.Close()
	if err := m.Load(ctx, match.PartBody, match.PartPreview, match.PartSearchText); err != nil {
		return store.IndexedMail{}, err
	}
	grams.addText(m.SearchText)
	for _, token := range match.IndexTokens(&m.Mail) {
		grams.add(tokenGram(token))
	}
	indexed := store.IndexedMail{Preview: *m.Preview}
	if len(m.SearchText) <= maxKeptText {
		indexed.Text = m.SearchText
	}
	return indexed, nil
}
