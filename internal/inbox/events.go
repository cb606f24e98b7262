package inbox

import (
	"context"
	"slices"
	"sync"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// EventType says what happened.
type EventType string

// New mail is read from the database, so none is ever missed. The other events are kept briefly in memory.
const (
	EventMessage EventType = "message" // Message came
	EventDeleted EventType = "deleted" // IDs are gone
	EventRead    EventType = "read"    // IDs were marked read or unread
	EventTagged  EventType = "tagged"  // IDs have other tags
	EventClaim   EventType = "claim"   // a claim ended or was released; IDs has its mail, if it got one
	EventAttempt EventType = "attempt" // a delivery was refused or broke off
	EventRun     EventType = "run"     // Run or one of its inboxes was made, changed or deleted
	EventFault   EventType = "fault"   // a fault was set, struck or ended
	EventResync  EventType = "resync"  // too much changed to list: read everything again
)

// Event is something that happened. Only an EventMessage is subject to a feed's filter.
type Event struct {
	Type    EventType
	Message *message.Summary
	IDs     []string
	Run     string
	Attempt *message.Attempt // of an EventAttempt
	Emptied bool             // of an EventResync: all mail was deleted
}

const (
	keptChanges = 256
	maxEventIDs = 1000
)

// changes holds the latest events other than new mail. A feed that falls further behind is told to resync.
type changes struct {
	mu     sync.Mutex
	count  int
	latest [keptChanges]Event
}

func (in *Inbox) announce(event Event) {
	if event.Type == EventDeleted {
		in.totals.deleted.Add(int64(len(event.IDs)))
	}
	if len(event.IDs) > maxEventIDs {
		event = Event{Type: EventResync}
	}
	in.changes.add(event)
	in.signals.wake(topicChanges)
}

func (c *changes) add(event Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest[c.count%keptChanges] = event
	c.count++
}

func (in *Inbox) announceMail(what EventType, ids []string) {
	if len(ids) > 0 {
		in.announce(Event{Type: what, IDs: ids})
	}
}

func (in *Inbox) announceRun(run string) {
	if run != "" {
		in.announce(Event{Type: EventRun, Run: run})
	}
}

// since gives the events after the first seen, and how many there are in all.
func (c *changes) since(seen int) (events []Event, count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.count-seen > keptChanges {
		return []Event{{Type: EventResync}}, c.count
	}
	for ; seen < c.count; seen++ {
		events = append(events, c.latest[seen%keptChanges])
	}
	return events, c.count
}

// FeedOptions say what a feed gives besides the summaries of new mail.
type FeedOptions struct {
	Changes bool // the other events too
	Bare    bool // no digests, so no body has to be read
}

// Feed gives events as they happen. Each feed reads at its own pace, so a slow one holds up nobody.
type Feed struct {
	watch   *watch
	options FeedOptions
	seen    int64
	changes int
}

// Follow starts a feed of a filter's mail: from its After or Since if it has one, otherwise from now.
// The caller closes it.
func (in *Inbox) Follow(f match.Filter, options FeedOptions) (*Feed, error) {
	feed := &Feed{options: options}
	if f.After == "" && f.Since.IsZero() {
		feed.seen = in.store.Head()
	}
	var topics []string
	if options.Changes {
		topics = []string{topicChanges}
		_, feed.changes = in.changes.since(-keptChanges - 1)
	}
	var err error
	feed.watch, err = in.watch(f, 0, topics...)
	return feed, err
}

// Next waits for at least one event.
func (f *Feed) Next(ctx context.Context) ([]Event, error) {
	const batch = 100
	in := f.watch.in
	for {
		var events []Event
		if f.options.Changes {
			events, f.changes = in.changes.since(f.changes)
		}
		if err := f.watch.refresh(); err != nil {
			return nil, err
		}
		page, err := in.page(ctx, f.watch.after(f.seen), f.watch.term(), ListOptions{Limit: batch, Oldest: true, Bare: f.options.Bare})
		if err != nil {
			return nil, err
		}
		f.seen, _ = in.store.ParseCursor(page.Cursor)
		arrivals := make([]Event, len(page.Messages))
		for i, m := range page.Messages {
			arrivals[i] = Event{Type: EventMessage, Message: m}
		}
		if events = slices.Concat(arrivals, events); len(events) > 0 {
			return events, nil
		}
		if f.seen < f.watch.span.UpTo {
			continue // a whole batch was deleted as it was read
		}
		again, err := in.keep(f.watch.inbox)
		if err == nil {
			err = f.watch.waiter.wait(ctx, again)
		}
		if err != nil {
			return nil, err
		}
	}
}

// Close ends the feed.
func (f *Feed) Close() { f.watch.close() }
