package window

import (
	"context"
	"slices"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/wake"
)

// Watch follows a filter's window through time. One goroutine uses it.
type Watch struct {
	Window
	resolver   *Resolver
	filter     match.Filter
	waiter     *wake.Waiter
	stale      bool // the window has been looked at since it was resolved
	seenEvents int
}

// Watch resolves a filter, and listens for what can change its answer and for more topics. The caller closes it.
func (r *Resolver) Watch(f match.Filter, topics ...string) (*Watch, error) {
	mark := r.hub.Mark()
	seenEvents := r.events.Count()
	w, err := r.Resolve(f)
	if err != nil {
		return nil, err
	}
	// From here on the filter means this inbox and this boundary, whoever gets the address or the same cursor next.
	f.After = ""
	if w.Inbox != nil {
		f.Inbox = w.Inbox.ID.String()
	}
	if w.DependsOnState() {
		topics = append(topics, wake.TopicEvents)
	}
	waiter := r.hub.ListenSince(mark, append(topics, w.topic())...)
	return &Watch{Window: w, resolver: r, filter: f, waiter: waiter, seenEvents: seenEvents}, nil
}

// Loop is wake.Waiter.Loop, with the window up to date at each look.
func (w *Watch) Loop(ctx context.Context, look func() (wake.Next, error)) error {
	return w.waiter.Loop(ctx, func() (wake.Next, error) {
		if w.stale {
			if err := w.Refresh(); err != nil {
				return wake.Done(), err
			}
		}
		w.stale = true
		return look()
	})
}

// Refresh resolves the filter again. It fails if its inbox has ended.
func (w *Watch) Refresh() error {
	fresh, err := w.resolver.resolveFrom(w.filter, w.Cursor, w.BoundaryAt)
	if err != nil {
		return err
	}
	w.Window = fresh
	return nil
}

// StateChanged reports whether mail that was looked at before may now give another answer, because the filter depends
// on its state and some mail has been read, tagged or claimed since the last call.
func (w *Watch) StateChanged() bool {
	if !w.DependsOnState() {
		return false
	}
	var events []event.Event
	events, w.seenEvents = w.resolver.events.Since(w.seenEvents)
	return slices.ContainsFunc(events, func(e event.Event) bool {
		return e.Type == event.Read || e.Type == event.Tagged || e.Type == event.Claim || e.Type == event.Resync
	})
}

// Close stops listening.
func (w *Watch) Close() { w.waiter.Close() }
