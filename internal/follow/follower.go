package follow

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/verdict"
)

const (
	saveAfter = time.Second // one commit covers a burst, and a crash repeats only what was sent in this time
	stopGrace = time.Second // for a Send in progress, which would otherwise be repeated after the restart

	firstPause    = 100 * time.Millisecond
	maxPause      = 30 * time.Second
	maxRetryAfter = time.Hour
)

type follower struct {
	Target
	mails   *mail.Service
	key     string
	filter  match.Filter
	cursors *cursorStore

	unsaved string // the cursor to commit at saveBy, if there is one
	saveBy  time.Time
}

func (f *follower) run(ctx context.Context) error {
	feed, err := f.mails.Follow(f.filter, mail.FeedOptions{SkipPreview: f.SkipPreview})
	if err != nil {
		return err
	}
	defer feed.Close()
	// A Send in progress is cancelled only stopGrace after ctx ends.
	sendCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, cancel) })
	defer stopWatching()
	defer f.save()

	for ctx.Err() == nil {
		for _, e := range f.next(ctx, feed) {
			if !f.deliver(ctx, sendCtx, e.Message) {
				return nil
			}
			if f.unsaved == "" {
				f.saveBy = time.Now().Add(saveAfter)
			}
			f.unsaved = e.Message.Cursor
			if time.Now().After(f.saveBy) {
				f.save()
			}
		}
	}
	return nil
}

// next waits for mail, but not past the time to save.
func (f *follower) next(ctx context.Context, feed *mail.Feed) []event.Event {
	if f.unsaved != "" {
		var cancel func()
		ctx, cancel = context.WithDeadline(ctx, f.saveBy)
		defer cancel()
	}
	events, err := feed.Next(ctx)
	if err != nil {
		f.save()
		if ctx.Err() == nil {
			f.Log.Error("cannot read the mail to pass on", "error", err)
			sleep(ctx, maxPause)
		}
	}
	return events
}

// deliver retries until a mail is sent, skipped or dropped. It reports false if the follower must stop first.
func (f *follower) deliver(ctx, sendCtx context.Context, m *message.Summary) bool {
	for pause := firstPause; ctx.Err() == nil; pause = min(2*pause, maxPause) {
		err := f.Send(sendCtx, m)
		switch {
		case err == nil:
			f.Outcomes.Delivered.Add(1)
			return true
		case errors.Is(err, ErrSkip):
			return true
		case errors.Is(err, ErrRefused):
			f.drop(m, err.Error())
			return true
		case ctx.Err() != nil:
			return false
		}
		f.Outcomes.Failed.Add(1)
		if errors.Is(err, ErrGone) {
			f.Log.Error("no more mail is passed on until catcher restarts", "message_id", m.ID, "error", err)
			return false
		}
		wait := pause - rand.N(pause/4) // jitter
		if retryErr, ok := errors.AsType[RetryAfterError](err); ok {
			wait = max(wait, min(retryErr.Wait, maxRetryAfter))
		}
		f.Log.Warn("mail not passed on yet", "message_id", m.ID,
			"retry_in", wait.Round(time.Millisecond), "error", verdict.MaskAddresses(err.Error()))
		f.save()
		sleep(ctx, wait)
		// Deleting a mail is how a user gets past one that a target never accepts.
		if f.isDeleted(m) {
			f.drop(m, "it was deleted")
			return true
		}
	}
	return false
}

func (f *follower) isDeleted(m *message.Summary) bool {
	_, err := f.mails.Summary(m.ID)
	return errors.Is(err, mail.ErrNotFound)
}

func (f *follower) drop(m *message.Summary, reason string) {
	f.Outcomes.Dropped.Add(1)
	f.Log.Warn("mail not passed on", "message_id", m.ID, "reason", verdict.MaskAddresses(reason))
}

func (f *follower) save() {
	if f.unsaved != "" {
		if err := f.cursors.set(f.key, f.unsaved); err != nil {
			f.Log.Error("cannot store the cursor, so a restart may repeat mail", "error", err)
		}
		f.unsaved = ""
	}
	if f.Disconnect != nil {
		f.Disconnect()
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
