package inbox

import (
	"context"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// ListOptions say which of a filter's mail to give.
type ListOptions struct {
	Limit  int    // 0 is all
	Before string // a cursor
	Oldest bool   // oldest first
	Wait   time.Duration
	Bare   bool // the caller needs no digests, so no body has to be read
}

// Page is a list of mail.
type Page struct {
	Messages []*message.Summary
	// Cursor is where to go on from, with After, to get later mail without gap or repeat.
	Cursor string
}

// List finds mail. With a Wait, it holds back an empty answer until mail matches or the time is up.
func (in *Inbox) List(ctx context.Context, f match.Filter, options ListOptions) (Page, error) {
	w, err := in.watch(f, options.Wait)
	if err != nil {
		return Page{}, err
	}
	defer w.close()
	w.deadline = time.Now().Add(options.Wait)
	for seen := int64(0); ; {
		page, err := in.page(ctx, w.after(seen), w.term(), options)
		if err != nil || len(page.Messages) > 0 || w.expired() {
			return page, err
		}
		seen = w.span.UpTo
		if err := w.next(ctx); err != nil {
			return Page{}, err
		}
	}
}

func (in *Inbox) page(ctx context.Context, span store.Span, term match.Term, options ListOptions) (Page, error) {
	head := span.UpTo
	if before := strings.TrimSpace(options.Before); before != "" {
		seq, err := in.parseCursor("before", before)
		if err != nil {
			return Page{}, err
		}
		span.UpTo = max(min(span.UpTo, seq-1), 0)
	}
	span.Newest = !options.Oldest
	q := store.Query{Span: span, Term: term, Limit: options.Limit}
	page := Page{Messages: []*message.Summary{}}
	var last int64
	passed := 0
	err := in.each(ctx, q, func(m *match.Mail) error {
		passed, last = passed+1, m.Seq
		if !options.Bare {
			m.Digested()
		}
		if m.Err() == nil {
			page.Messages = append(page.Messages, m.Summary)
		}
		return nil
	})
	switch {
	case options.Oldest && passed > 0 && passed == q.Limit:
		page.Cursor = in.store.Cursor(last)
	case options.Oldest && span.UpTo < head:
		page.Cursor = in.store.Cursor(max(span.UpTo, span.After))
	default:
		page.Cursor = in.handOut(head)
	}
	return page, err
}
