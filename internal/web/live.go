package web

import (
	"context"
	"encoding/json"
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
	// maxNotifiedRecipients is how many recipients a desktop notification shows.
	maxNotifiedRecipients = 3
)

// update tells a page that something has changed. It has what the title and a notification need; the page fetches
// the rest.
type update struct {
	Unread int64       `json:"unread"`
	Faults int         `json:"faults"`
	Newest *newestMail `json:"newest"`
}

type newestMail struct {
	ID      string `json:"id"`
	Seq     int64  `json:"seq"`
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
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(current)
}

// streamUpdates sends one update at once, and another after each change.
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
			if _, err := feed.Next(ctx); err != nil {
				return nil, err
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

func (h *handlers) currentUpdate(ctx context.Context) (update, error) {
	current := update{Faults: len(h.faults.Rules())}
	_, current.Unread = h.mails.Counts()
	page, err := h.mails.List(ctx, match.Filter{}, mail.ListOptions{Limit: 1, SkipPreview: true})
	if err != nil || len(page.Messages) == 0 {
		return current, err
	}
	m := page.Messages[0]
	to := m.Envelope.To[:min(len(m.Envelope.To), maxNotifiedRecipients)]
	current.Newest = &newestMail{
		ID:      m.ID,
		Seq:     m.Seq,
		Subject: templates.Subject(m.Subject),
		To:      strings.Join(to, ", "),
	}
	return current, nil
}
