package web

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/socket"
	"github.com/catcher-mail/catcher/web/templates"
)

const (
	// updateInterval is the least time between two updates, so that a burst of mail causes few requests from a page.
	updateInterval = 200 * time.Millisecond
	// heartbeatInterval is the most time between two updates, so that a page can tell a quiet server from a stalled one.
	heartbeatInterval = 3 * time.Second
	// maxNotifiedRecipients is how many recipients a desktop notification shows.
	maxNotifiedRecipients = 3
)

// update tells a page that something has changed. It has what the title and a notification need; the page fetches
// the rest.
type update struct {
	Heartbeat bool        `json:"heartbeat"` // nothing has changed
	Unread    int64       `json:"unread"`
	Faults    int         `json:"faults"`
	Newest    *newestMail `json:"newest"`
}

type newestMail struct {
	ID      string `json:"id"`
	At      int64  `json:"at"` // in Unix milliseconds
	Subject string `json:"subject"`
	To      string `json:"to"`
}

// live sends updates over a WebSocket. A page behind a proxy without WebSocket support polls for one as JSON.
func (h *handlers) live(w http.ResponseWriter, r *http.Request) error {
	if r.Header.Get("Upgrade") != "" {
		h.streamUpdates(w, r)
		return nil
	}
	current, err := h.currentUpdate(r.Context())
	if err != nil {
		return err
	}
	return writeJSON(w, current)
}

// streamUpdates sends one update at once, another after each change, and heartbeats in between.
func (h *handlers) streamUpdates(w http.ResponseWriter, r *http.Request) {
	var feed *mail.Feed // nil before the first update
	var intervalOver <-chan time.Time
	defer func() {
		if feed != nil {
			feed.Close()
		}
	}()
	socket.Serve(w, r, func(ctx context.Context) ([]any, error) {
		if feed != nil {
			changed, err := waitForChange(ctx, feed)
			if err != nil {
				return nil, err
			}
			if !changed {
				current, err := h.currentUpdate(ctx)
				current.Heartbeat = true
				return []any{current}, err
			}
			<-intervalOver
		}
		// A new feed skips the rest of a burst. The page fetches all of that after this update.
		newFeed, err := h.mails.Follow(match.Filter{}, mail.FeedOptions{Changes: true, SkipPreview: true})
		if err != nil {
			return nil, err
		}
		if feed != nil {
			feed.Close()
		}
		feed = newFeed
		intervalOver = time.After(updateInterval)
		current, err := h.currentUpdate(ctx)
		return []any{current}, err
	})
}

// waitForChange waits for at most heartbeatInterval.
func waitForChange(ctx context.Context, feed *mail.Feed) (changed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, heartbeatInterval)
	defer cancel()
	_, err = feed.Next(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return false, nil
	}
	return err == nil, err
}

func (h *handlers) currentUpdate(ctx context.Context) (update, error) {
	current := update{Faults: len(h.faults.Rules())}
	_, current.Unread = h.listedCounts()
	page, err := h.mails.List(ctx, match.Filter{}, mail.ListOptions{Limit: 1, SkipPreview: true})
	if err != nil || len(page.Messages) == 0 {
		return current, err
	}
	m := page.Messages[0]
	to := m.Envelope.To[:min(len(m.Envelope.To), maxNotifiedRecipients)]
	current.Newest = &newestMail{
		ID:      m.ID,
		At:      m.ReceivedAt.UnixMilli(),
		Subject: templates.Subject(m.Subject),
		To:      strings.Join(to, ", "),
	}
	return current, nil
}
