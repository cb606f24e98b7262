// Package follow hands new mail to targets outside catcher: in order, at least once, and across restarts.
// The database is the queue, and each target has a cursor in it, so a dead target holds up nothing else.
package follow

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// Target is somewhere that mail goes.
type Target struct {
	Name   string // by which it is known after a restart; kept only as a hash
	Search string // which mail it wants; with another, it is another target
	Bare   bool   // it needs no digests

	// Send is called for one mail at a time, and again after any error but those below.
	Send func(context.Context, *message.Summary) error
	// Rest, if set, is called soon after a Send, between mails, to let go of a connection.
	Rest func()

	Log      *slog.Logger
	Outcomes *Outcomes
}

// What an error from Send may wrap.
var (
	ErrSkip    = errors.New("not for this target")
	ErrRefused = errors.New("refused for good")
	ErrGone    = errors.New("the target wants no more") // until the next start
)

// Later is a failure for which the target has said when to try again.
type Later struct {
	Err  error
	Wait time.Duration
}

func (l Later) Error() string { return l.Err.Error() }

// Outcomes count since the start: mails that were delivered, tries that failed, and mails that were given up.
type Outcomes struct{ Delivered, Failed, Dropped atomic.Int64 }

// Start commits a place for each new target, and forgets those that are no longer among targets. Each task runs until
// its context ends.
func Start(box *inbox.Inbox, targets []Target) (tasks []func(context.Context) error, err error) {
	followers := map[string]*follower{}
	for _, target := range targets {
		f := &follower{Target: target, box: box, key: keyOf(target)}
		if f.filter, err = (match.Spec{Q: target.Search}).Filter(); err != nil {
			return nil, err
		}
		followers[f.key] = f
	}
	kept, err := openPlaces(box, followers)
	if err != nil {
		return nil, err
	}
	for key, f := range followers {
		f.places, f.filter.After = kept, kept.cursors[key]
		tasks = append(tasks, f.run)
	}
	return tasks, nil
}
