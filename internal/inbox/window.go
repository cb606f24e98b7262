package inbox

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/store"
)

// window is a filter resolved against the store at one moment.
type window struct {
	terms  []match.Term // the filter's, with its inbox and run
	inbox  *store.Inbox
	run    string
	since  time.Time
	cursor int64     // the latest of the filter's cursors
	at     time.Time // when the boundary was set, if that is known
	span   store.Span
}

func (in *Inbox) resolve(f match.Filter) (window, error) { return in.resolveFrom(f, 0, f.Since) }

// use is resolve for a caller who acts on the filter, which renews a lease that it names.
func (in *Inbox) use(f match.Filter) (window, error) {
	w, err := in.resolve(f)
	if err == nil && w.inbox != nil {
		_, err = in.hold(*w.inbox, 0)
	}
	return w, err
}

// resolveFrom starts from a boundary that is known already.
func (in *Inbox) resolveFrom(f match.Filter, cursor int64, at time.Time) (window, error) {
	// The head is read first: if the inbox is still live after that, all mail up to the head was its own.
	w := window{run: f.Run, since: f.Since, cursor: cursor, at: at, span: store.Span{UpTo: in.store.Head()}}
	bound := func(cursor int64, at time.Time) {
		if w.cursor = max(w.cursor, cursor); at.After(w.at) {
			w.at = at
		}
	}
	if f.Inbox != "" {
		box, err := in.liveInbox(f.Inbox)
		if err != nil {
			return w, err
		}
		w.inbox, w.terms = &box, append(w.terms, match.To(box.Address))
		bound(box.After, box.CreatedAt)
		bound(box.After, box.TriggeredAt())
	}
	// A recipient narrows better than a run, so it goes first.
	w.terms = append(w.terms, f.Terms...)
	if f.Run != "" {
		run, err := in.store.Run(f.Run)
		if ignoreNotFound(err) != nil {
			return w, err
		}
		if w.terms = append(w.terms, match.InRun(f.Run)); run.HasCursor {
			bound(run.After, run.CreatedAt)
		}
	}
	if f.After != "" {
		cursor, err := in.parseCursor("after", f.After)
		if err != nil {
			return w, err
		}
		at, _ := in.cursorTimes.Peek(cursor)
		bound(cursor, at)
	}
	w.span.After = w.cursor
	if !f.Since.IsZero() {
		before, err := in.store.SeqBefore(f.Since)
		w.span.After = max(w.cursor, before)
		return w, err
	}
	return w, nil
}

func (in *Inbox) parseCursor(field, cursor string) (int64, error) {
	seq, ok := in.store.ParseCursor(cursor)
	if !ok {
		return 0, refusal.Invalid("bad_cursor",
			"%s %.60q is not a cursor: take one from GET /v1/cursor, a list or a message, unchanged. For a time, use since.", field, cursor)
	}
	return seq, nil
}

// term is everything that a mail in the span must meet.
func (w window) term(more ...match.Term) match.Term {
	if !w.since.IsZero() {
		more = append(more, match.ReceivedSince(w.since))
	}
	return match.And(slices.Concat(w.terms, more)...)
}

// after gives the part of the span that is past what a waiter has seen.
func (w window) after(seen int64) store.Span {
	return store.Span{After: max(w.span.After, seen), UpTo: w.span.UpTo}
}

func (w window) recipient() string { return match.Want{Terms: w.terms}.Recipient() }

// topic is the narrowest one that all matching mail wakes.
func (w window) topic() string {
	for _, term := range w.terms {
		if term.Key != "" {
			return term.Key
		}
	}
	return topicMail
}

// traces selects the failed attempts or deleted mail that concern the window.
func (w window) traces(limit int) store.TraceQuery {
	return store.TraceQuery{
		Span: store.Span{After: w.cursor, UpTo: w.span.UpTo}, Since: w.since, Recipient: w.recipient(), Run: w.run, Limit: limit,
	}
}

// watch follows a filter's window through time.
type watch struct {
	window
	in       *Inbox
	filter   match.Filter
	waiter   *waiter
	unhold   func()
	deadline time.Time // zero for none
}

// watch resolves a filter and listens for what can change its answer. A lease that it names is held for as long as
// the watch may last. The caller closes it.
func (in *Inbox) watch(f match.Filter, lasts time.Duration, topics ...string) (*watch, error) {
	w, err := in.resolve(f)
	if err != nil {
		return nil, err
	}
	// From here on the filter means this inbox and this boundary, whoever gets the address or the same cursor next.
	f.After = ""
	unhold := func() {}
	if w.inbox != nil {
		f.Inbox = w.inbox.ID.String()
		if unhold, err = in.hold(*w.inbox, lasts); err != nil {
			return nil, err
		}
	}
	watching := &watch{window: w, in: in, filter: f, unhold: unhold, waiter: in.signals.listen(append(topics, w.topic())...)}
	if in.store.Head() != w.span.UpTo || w.inbox != nil {
		err = watching.refresh() // something may have happened before the waiter was listening
	}
	if err != nil {
		watching.close()
	}
	return watching, err
}

func (w *watch) refresh() (err error) {
	w.window, err = w.in.resolveFrom(w.filter, w.cursor, w.at)
	return err
}

func (w *watch) expired() bool { return !w.deadline.IsZero() && !time.Now().Before(w.deadline) }

// next waits for a change or the deadline, and brings the window up to date.
func (w *watch) next(ctx context.Context) error {
	if err := w.waiter.wait(ctx, w.deadline); err != nil {
		return err
	}
	return w.refresh()
}

func (w *watch) close() {
	w.waiter.close()
	w.unhold()
}

func requireBoundary(f match.Filter) error {
	if f.HasBoundary() {
		return nil
	}
	return refusal.Invalid("no_boundary",
		"The filter has no boundary, so mail from an earlier test could meet it. Add inbox, run, after (from GET /v1/cursor) or since.")
}

var errStop = errors.New("stop")

// each calls use for the mail that meets a query, until it returns errStop.
func (in *Inbox) each(ctx context.Context, q store.Query, use func(*match.Mail) error) error {
	for m, err := range in.store.Scan(ctx, q) {
		if err == nil {
			err = errors.Join(use(m), ignoreNotFound(m.Err()))
		}
		if errors.Is(err, errStop) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// collect gives the mail that meets a query, closed.
func (in *Inbox) collect(ctx context.Context, q store.Query) (found []*match.Mail, err error) {
	err = in.each(ctx, q, func(m *match.Mail) error {
		m.Close()
		found = append(found, m)
		return nil
	})
	return found, err
}
