package web

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/socket"
	"github.com/catcher-mail/catcher/web/templates"
)

// pulseGap is the least time between two pulses, so that a burst of mail costs a page a few requests a second.
const pulseGap = 200 * time.Millisecond

// pulse tells a page that something has changed, and what its title and a notification need. The page reads the rest.
type pulse struct {
	Unread int64    `json:"unread"`
	Faults int      `json:"faults"`
	Newest *arrival `json:"newest"`
}

type arrival struct {
	ID      string `json:"id"`
	Seq     int64  `json:"seq"`
	Subject string `json:"subject"`
	To      string `json:"to"`
}

// live sends pulses over a WebSocket, or one as JSON for a page whose proxy passes no WebSocket.
func (d *door) live(w http.ResponseWriter, r *http.Request) error {
	if r.Header.Get("Upgrade") == "" {
		now, err := d.pulse(r.Context())
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/json")
		return json.NewEncoder(w).Encode(now)
	}
	var feed *inbox.Feed
	var rested <-chan time.Time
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
			<-rested
		}
		// A new feed skips the rest of a burst: whatever came before it, the page reads after this pulse.
		next, err := d.box.Follow(match.Filter{}, inbox.FeedOptions{Changes: true, Bare: true})
		if err != nil {
			return nil, err
		}
		if feed != nil {
			feed.Close()
		}
		feed, rested = next, time.After(pulseGap)
		now, err := d.pulse(ctx)
		return []any{now}, err
	})
	return nil
}

func (d *door) pulse(ctx context.Context) (pulse, error) {
	now := pulse{Faults: len(d.box.Faults())}
	_, now.Unread = d.box.Counts()
	page, err := d.box.List(ctx, match.Filter{}, inbox.ListOptions{Limit: 1, Bare: true})
	for _, m := range page.Messages {
		to := m.Envelope.To[:min(len(m.Envelope.To), 3)]
		now.Newest = &arrival{ID: m.ID, Seq: m.Seq, Subject: templates.Subject(m.Subject), To: strings.Join(to, ", ")}
	}
	return now, err
}
