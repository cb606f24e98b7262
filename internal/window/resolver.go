package window

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/wake"
)

const keptCursorTimes = 4096

// Resolver makes windows. It is safe for concurrent use.
type Resolver struct {
	db     *store.Store
	hub    *wake.Hub
	events *event.Log
	// cursorTimes has when each cursor was last issued, so that a diagnosis can say by how much a mail missed it.
	cursorTimes *lru.Cache[int64, time.Time]
}

// NewResolver makes a resolver.
func NewResolver(db *store.Store, hub *wake.Hub, events *event.Log) *Resolver {
	cursorTimes, _ := lru.New[int64, time.Time](keptCursorTimes) // fails only for a size below 1
	return &Resolver{db: db, hub: hub, events: events, cursorTimes: cursorTimes}
}

// IssueCursor returns the cursor of a head that was just read, and remembers the time.
func (r *Resolver) IssueCursor(head int64) string {
	r.cursorTimes.Add(head, message.Now())
	return r.db.Cursor(head)
}

// ParseCursor reads the cursor that a caller gave in a field.
func (r *Resolver) ParseCursor(field, cursor string) (int64, error) {
	seq, ok := r.db.ParseCursor(cursor)
	if !ok {
		return 0, problem.Invalid("bad_cursor",
			"%s %.60q is not a cursor: take one from GET /v1/cursor, a list or a message, unchanged. For a time, use since.",
			field, cursor)
	}
	return seq, nil
}

// Resolve returns a filter's window as it is now.
func (r *Resolver) Resolve(f match.Filter) (Window, error) { return r.resolveFrom(f, 0, f.Since) }

// resolveFrom starts from a boundary that is known already.
func (r *Resolver) resolveFrom(f match.Filter, cursor int64, boundaryAt time.Time) (Window, error) {
	w := Window{Run: f.Run, Since: f.Since, Cursor: cursor, BoundaryAt: boundaryAt}
	// The head is read first: if the inbox is still live after that, all mail up to the head was its own.
	w.Span.UpTo = r.db.Head()
	if f.Inbox != "" {
		inbox, err := r.LiveInbox(f.Inbox)
		if err != nil {
			return Window{}, err
		}
		w.Inbox = &inbox
		w.Terms = append(w.Terms, match.ForInbox(inbox.Address, int64(inbox.ID)))
		w.addBoundary(inbox.After, inbox.CreatedAt)
		w.addBoundary(inbox.After, inbox.TriggeredAt())
	}
	// A recipient narrows a search better than a run, so the run goes last.
	w.Terms = append(w.Terms, f.Terms...)
	if f.Run != "" {
		run, err := r.db.Runs.Get(f.Run)
		if store.IgnoreNotFound(err) != nil {
			return Window{}, err
		}
		w.Terms = append(w.Terms, match.InRun(f.Run))
		if run.HasCursor {
			w.addBoundary(run.After, run.CreatedAt)
		}
	}
	if f.After != "" {
		after, err := r.ParseCursor("after", f.After)
		if err != nil {
			return Window{}, err
		}
		issuedAt, _ := r.cursorTimes.Peek(after)
		w.addBoundary(after, issuedAt)
	}
	w.Span.After = w.Cursor
	if !f.Since.IsZero() {
		before, err := r.db.Messages.SeqBefore(f.Since)
		if err != nil {
			return Window{}, err
		}
		w.Span.After = max(w.Cursor, before)
	}
	return w, nil
}
