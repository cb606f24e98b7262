// Package window resolves a filter against the store: its inbox, run and cursors become terms and a span to search.
package window

import (
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/wake"
)

// Window is a filter as it stands at one moment.
type Window struct {
	Terms []match.Term // the filter's, with its inbox and run
	Inbox *store.Inbox // nil if the filter names none
	Run   string
	Since time.Time
	Span  store.Span

	Cursor     int64     // the latest of the filter's cursors
	BoundaryAt time.Time // when the latest boundary was set; zero if that is not known
}

func (w *Window) addBoundary(cursor int64, at time.Time) {
	w.Cursor = max(w.Cursor, cursor)
	if at.After(w.BoundaryAt) {
		w.BoundaryAt = at
	}
}

// Term is everything that a mail in the span must meet, and more.
func (w Window) Term(more ...match.Term) match.Term {
	terms := slices.Concat(w.Terms, more)
	if !w.Since.IsZero() {
		terms = append(terms, match.ReceivedSince(w.Since))
	}
	return match.And(terms...)
}

// DependsOnState reports whether a mail can come to match, or stop matching, as it is read, tagged or claimed.
func (w Window) DependsOnState() bool { return slices.ContainsFunc(w.Terms, match.Term.DependsOnState) }

// After returns the part of the span that follows a sequence number.
func (w Window) After(seq int64) store.Span {
	return store.Span{After: max(w.Span.After, seq), UpTo: w.Span.UpTo}
}

// Recipient is the address or *@domain that the filter names, or "".
func (w Window) Recipient() string { return match.Recipient(w.Terms) }

// History selects the failed attempts or tombstones that concern the window.
func (w Window) History(limit int) store.HistoryQuery {
	return store.HistoryQuery{
		Span:      store.Span{After: w.Cursor, UpTo: w.Span.UpTo},
		Since:     w.Since,
		Recipient: w.Recipient(),
		Run:       w.Run,
		Limit:     limit,
	}
}

// topic is the narrowest one that all matching mail wakes.
func (w Window) topic() string {
	for _, term := range w.Terms {
		if term.Hints.PostingKey != "" {
			return term.Hints.PostingKey
		}
	}
	return wake.TopicMail
}
