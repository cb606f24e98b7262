package mail

import (
	"context"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/wake"
)

// ListOptions say which of a filter's mail to return.
type ListOptions struct {
	Limit       int    // 0 is all
	Skip        int    // matches to pass over first
	Before      string // a cursor
	UpTo        string // a cursor: only mail that had come when it was issued
	Oldest      bool   // oldest first
	Wait        time.Duration
	SkipPreview bool // the caller needs no previews, so no body has to be read
	Count       bool // count all matches too, at a cost that grows with their number unless the filter is empty

	keptBytes int // if set, the mail past this much memory goes in Page.moreSeqs
}

// Page is a list of mail.
type Page struct {
	Messages []*message.Summary
	// Cursor is where to go on from, with After, to get later mail without gap or repeat.
	Cursor string
	// Matches and Unread are set if ListOptions.Count was.
	Matches, Unread int64

	moreSeqs []int64 // the rest of the page
}

func (p Page) length() int { return len(p.Messages) + len(p.moreSeqs) }

// List finds mail. With a Wait, it holds back an empty answer until mail matches or the time is up.
func (s *Service) List(ctx context.Context, f match.Filter, options ListOptions) (page Page, err error) {
	watch, err := s.windows.Watch(f)
	if err != nil {
		return Page{}, err
	}
	defer watch.Close()

	useStoreCounts := options.Count && f.IsEmpty()
	if useStoreCounts {
		options.Count = false
	}
	deadline := time.Now().Add(options.Wait)
	var seen int64
	err = watch.Loop(ctx, func() (wake.Next, error) {
		if watch.StateChanged() {
			seen = 0
		}
		page, err = s.readPage(ctx, watch.After(seen), watch.Term(), options)
		if err != nil || len(page.Messages) > 0 || wake.Passed(deadline) {
			return wake.Done(), err
		}
		seen = watch.Span.UpTo
		return wake.WaitUntil(deadline), nil
	})
	if useStoreCounts {
		page.Matches, page.Unread = s.Counts()
	}
	return page, err
}

func (s *Service) readPage(ctx context.Context, span store.Span, term match.Term, options ListOptions) (Page, error) {
	if options.UpTo != "" {
		seq, err := s.windows.ParseCursor("upTo", options.UpTo)
		if err != nil {
			return Page{}, err
		}
		span.UpTo = min(span.UpTo, seq)
	}
	head := span.UpTo
	if before := strings.TrimSpace(options.Before); before != "" {
		seq, err := s.windows.ParseCursor("before", before)
		if err != nil {
			return Page{}, err
		}
		span.UpTo = max(min(span.UpTo, seq-1), 0)
	}
	span.Newest = !options.Oldest
	page, err := s.collect(ctx, search.Query{Span: span, Term: term, ReadAhead: true}, options)
	if err != nil {
		return Page{}, err
	}
	switch {
	case options.Oldest && options.isFull(page) && len(page.moreSeqs) > 0:
		page.Cursor = s.db.Cursor(page.moreSeqs[len(page.moreSeqs)-1])
	case options.Oldest && options.isFull(page):
		page.Cursor = page.Messages[len(page.Messages)-1].Cursor
	case options.UpTo != "" && !options.Oldest:
		page.Cursor = s.db.Cursor(head)
	case options.Oldest && span.UpTo < head:
		page.Cursor = s.db.Cursor(max(span.UpTo, span.After))
	default:
		page.Cursor = s.windows.IssueCursor(head)
	}
	return page, nil
}

func (o ListOptions) isFull(page Page) bool { return o.Limit > 0 && page.length() == o.Limit }

// collect pages and counts in one pass.
func (s *Service) collect(ctx context.Context, q search.Query, options ListOptions) (Page, error) {
	if options.Skip > 0 && !options.Count && len(q.Term.Required()) == 0 {
		var err error
		if q.Span, err = s.db.Messages.Skip(q.Span, options.Skip); err != nil {
			return Page{}, err
		}
		options.Skip = 0
	}
	if options.Limit > 0 && !options.Count {
		q.Limit = options.Skip + options.Limit
	}
	page := Page{Messages: []*message.Summary{}}
	size := 0
	err := s.searcher.Each(ctx, q, func(m *content.Mail) error {
		switch {
		case page.Matches < int64(options.Skip) || options.isFull(page):
			// It is only counted.
		case options.keptBytes > 0 && size >= options.keptBytes:
			page.moreSeqs = append(page.moreSeqs, m.Seq)
		default:
			if !options.SkipPreview {
				if err := m.Load(ctx, match.PartPreview); err != nil {
					return err
				}
			}
			page.Messages = append(page.Messages, m.Summary)
			size += m.MemorySize()
		}
		page.Matches++
		if !m.Read {
			page.Unread++
		}
		return nil
	})
	return page, err
}

// IDs returns the IDs of all of a filter's mail, oldest first.
func (s *Service) IDs(ctx context.Context, f match.Filter) (ids []string, err error) {
	w, err := s.windows.Resolve(f)
	if err != nil {
		return nil, err
	}
	return s.findIDs(ctx, search.Query{Span: w.Span, Term: w.Term()})
}

// IDsUpTo is IDs for the mail that had come when a cursor was issued.
func (s *Service) IDsUpTo(ctx context.Context, f match.Filter, cursor string) ([]string, error) {
	w, err := s.windows.Resolve(f)
	if err != nil {
		return nil, err
	}
	seq, err := s.windows.ParseCursor("upTo", cursor)
	if err != nil {
		return nil, err
	}
	w.Span.UpTo = min(w.Span.UpTo, seq)
	return s.findIDs(ctx, search.Query{Span: w.Span, Term: w.Term()})
}

func (s *Service) findIDs(ctx context.Context, q search.Query) (ids []string, err error) {
	err = s.searcher.Each(ctx, q, func(m *content.Mail) error {
		ids = append(ids, m.ID)
		return nil
	})
	return ids, err
}
