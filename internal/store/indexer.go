package store

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

const (
	indexBatchMails = 1024
	indexBatchBytes = 16 << 20
	maxKeptText     = 1 << 20
)

// indexer reads bodies into texts and grams: in the background when little mail is coming, or at once for a search.
type indexer struct {
	turn chan struct{} // held by whoever is indexing
	sets sync.Pool
}

// indexRow is the mail of one block, or of as much of it as had come.
type indexRow struct {
	mails  []*message.Summary
	texts  []string
	tokens string
}

// catchUp indexes all mail up to a place. It parses one batch while the writer commits the one before.
func (s *Store) catchUp(ctx context.Context, upTo int64) error {
	if s.state.Load().indexed >= upTo {
		return nil
	}
	select {
	case s.index.turn <- struct{}{}:
		defer func() { <-s.index.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	var saving errgroup.Group
	for after := s.state.Load().indexed; after < upTo; {
		rows, reached, err := s.readBatch(ctx, Span{After: after, UpTo: upTo})
		if err := errors.Join(err, saving.Wait()); err != nil {
			return err
		}
		saving.Go(func() error { return s.saveBatch(rows, reached) })
		after = reached
	}
	return saving.Wait()
}

func (s *Store) readBatch(ctx context.Context, span Span) (rows []*indexRow, reached int64, err error) {
	var size int64
	reached = span.UpTo
	count := 0
	for m, err := range s.Scan(ctx, Query{Span: span}) {
		if err != nil {
			return nil, 0, err
		}
		starts := len(rows) == 0 || blockOf(m.Seq) != blockOf(rows[len(rows)-1].mails[0].Seq)
		if size > indexBatchBytes || starts && count >= indexBatchMails {
			reached = m.Seq - 1
			break
		}
		if starts || m.Size > chunkSize { // large mail gets its own row, so that several are parsed at once
			rows = append(rows, &indexRow{})
		}
		row := rows[len(rows)-1]
		row.mails, size, count = append(row.mails, m.Summary), size+m.Size, count+1
	}
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	for _, row := range rows {
		parsing.Go(func() error { return errors.Join(ctx.Err(), s.readRow(ctx, row)) })
	}
	return rows, reached, parsing.Wait()
}

func (s *Store) readRow(ctx context.Context, row *indexRow) error {
	set, ok := s.index.sets.Get().(*gramSet)
	if !ok {
		set = &gramSet{}
	}
	for i := 0; i < len(row.mails) && ctx.Err() == nil; i++ {
		m := match.NewMail(row.mails[i], s)
		row.texts = append(row.texts, s.readMail(m, set))
		if err := m.Err(); err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		row.mails[i] = m.Summary
	}
	row.tokens = set.drain()
	s.index.sets.Put(set)
	return ctx.Err()
}

func (s *Store) readMail(m *match.Mail, set *gramSet) (text string) {
	defer func() {
		// A mail that stopped the index would stop every search, at every start.
		if recover() != nil {
			s.log.Error("cannot index a mail", "message_id", m.ID)
			summary := *m.Summary
			summary.Digest, m.Summary = &message.Digest{}, &summary
		}
	}()
	m.Parsed()
	text = m.SearchText()
	set.addText(text)
	m.Digested()
	for _, mark := range m.Marks() {
		set.add(markGram(mark))
	}
	if len(text) > maxKeptText {
		return "" // a search reads a block's texts at once; this one is made again when its grams fit
	}
	return text
}

func (s *Store) saveBatch(rows []*indexRow, reached int64) error {
	size := 0
	for _, row := range rows {
		for _, text := range row.texts {
			size += len(text)
		}
	}
	return s.write(int64(size), func(t *tx) error {
		var live []*indexRow
		for _, row := range rows {
			var kept int64
			for i, m := range row.mails {
				d := m.Digest
				kept += t.exec(`INSERT INTO texts SELECT seq, ?, ?, ?, ?, ?, ? FROM messages WHERE seq = ?`,
					d.Attachments, d.Inline, d.Snippet, d.Code, d.Link, row.texts[i], m.Seq)
			}
			if kept > 0 {
				live = append(live, row)
			}
		}
		// These come last and together, since FTS5 writes out a segment before most other statements.
		for _, row := range live {
			t.exec(`INSERT INTO grams (rowid, tokens) VALUES (?, ?)`, row.mails[len(row.mails)-1].Seq, row.tokens)
		}
		t.indexed = reached
		return nil
	})
}
