package mail

import (
	"context"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/wake"
	"github.com/catcher-mail/catcher/internal/window"
)

// feedBatch is the most new mails that one call of Next returns.
const feedBatch = 100

// FeedOptions say what a feed returns besides the summaries of new mail.
type FeedOptions struct {
	Changes     bool // the other events too; the feed's filter does not apply to them
	SkipPreview bool // no previews, so no body has to be read
}

// Feed returns events as they happen. Each feed reads at its own pace, so a slow one holds up nobody.
type Feed struct {
	mails      *Service
	watch      *window.Watch
	options    FeedOptions
	seenSeq    int64
	seenEvents int
}

// Follow starts a feed of a filter's mail: from its After or Since if it has one, otherwise from now.
// The caller closes it.
func (s *Service) Follow(f match.Filter, options FeedOptions) (*Feed, error) {
	feed := &Feed{mails: s, options: options, seenEvents: s.events.Count()}
	if f.After == "" && f.Since.IsZero() {
		feed.seenSeq = s.db.Head()
	}
	var topics []string
	if options.Changes {
		topics = []string{wake.TopicEvents}
	}
	var err error
	if feed.watch, err = s.windows.Watch(f, topics...); err != nil {
		return nil, err
	}
	return feed, nil
}

// Next waits for at least one event.
func (f *Feed) Next(ctx context.Context) (events []event.Event, err error) {
	err = f.watch.Loop(ctx, func() (wake.Next, error) {
		events, err = f.read(ctx)
		if err != nil || len(events) > 0 {
			return wake.Done(), err
		}
		return wake.Wait(), nil
	})
	return events, err
}

// read returns new mail first, and then the other events.
func (f *Feed) read(ctx context.Context) (events []event.Event, err error) {
	var changes []event.Event
	seenEvents := f.seenEvents
	if f.options.Changes {
		changes, seenEvents = f.mails.events.Since(f.seenEvents)
	}
	if len(changes) > 0 {
		// So that no event comes ahead of the mail that it is about.
		if err := f.watch.Refresh(); err != nil {
			return nil, err
		}
	}
	options := ListOptions{Limit: feedBatch, Oldest: true, SkipPreview: f.options.SkipPreview, keptBytes: keptBytes}
	page, err := f.mails.readPage(ctx, f.watch.After(f.seenSeq), f.watch.Term(), options)
	if err != nil {
		return nil, err
	}
	pageEnd, _ := f.mails.db.ParseCursor(page.Cursor)
	if len(page.moreSeqs) > 0 {
		pageEnd = page.moreSeqs[0] - 1 // the next call returns them
	}
	f.seenSeq = max(f.seenSeq, pageEnd)
	f.seenEvents = seenEvents
	for _, m := range page.Messages {
		events = append(events, event.Event{Type: event.Message, Message: m})
	}
	return append(events, changes...), nil
}

// Close ends the feed.
func (f *Feed) Close() { f.watch.Close() }
