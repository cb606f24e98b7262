// Package follow sends new mail to targets outside catcher: in order, at least once, and across restarts.
// The database is the queue, and each target has a cursor in it, so a dead target delays no other.
package follow

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/service"
)

// Target is somewhere that mail goes.
type Target struct {
	Name        string // identifies the target after a restart; stored only as a hash
	Search      string // selects the mail to send; changing it makes this a new target
	SkipPreview bool   // Send does not need the preview of a mail

	// Send is called for one mail at a time, and again after any error except those below.
	Send func(context.Context, *message.Summary) error
	// Disconnect, if set, is called between mails soon after a Send, so that the target can close its connection.
	Disconnect func()

	Log      *slog.Logger
	Outcomes *Outcomes
}

// An error from Send may wrap one of these.
var (
	ErrSkip    = errors.New("not for this target")
	ErrRefused = errors.New("refused for good")
	ErrGone    = errors.New("the target wants no more") // until the next start
)

// RetryAfterError is a failure that should be retried after Wait.
type RetryAfterError struct {
	Err  error
	Wait time.Duration
}

func (e RetryAfterError) Error() string { return e.Err.Error() }

// Outcomes count since the start: mails that were delivered, attempts that failed, and mails that were dropped.
type Outcomes struct{ Delivered, Failed, Dropped atomic.Int64 }

// Start stores a cursor for each new target, and deletes the cursors of targets that are no longer configured.
// It returns one task for each target, which runs until its context ends.
func Start(mails *mail.Service, settings service.Settings, targets []Target) ([]func(context.Context) error, error) {
	followers := map[string]*follower{}
	for _, target := range targets {
		filter, err := match.Spec{Q: target.Search}.Filter()
		if err != nil {
			return nil, err
		}
		key := keyOf(target)
		followers[key] = &follower{Target: target, mails: mails, key: key, filter: filter}
	}
	cursors, err := openCursors(mails, settings, slices.Collect(maps.Keys(followers)))
	if err != nil {
		return nil, fmt.Errorf("store the cursors of webhooks and forwarding: %w", err)
	}
	var tasks []func(context.Context) error
	for key, f := range followers {
		f.cursors = cursors
		f.filter.After = cursors.byKey[key]
		tasks = append(tasks, f.run)
	}
	return tasks, nil
}
