package mailpit

import (
	"context"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/socket"
)

// statsInterval is the least time between two stats frames.
const statsInterval = 250 * time.Millisecond

type frame struct {
	Type string
	Data any
}

func (h *handlers) events(w http.ResponseWriter, r *http.Request) error {
	feed, err := h.mails.Follow(match.Filter{}, mail.FeedOptions{Changes: true})
	if err != nil {
		return err
	}
	defer feed.Close()

	// A separate goroutine reads the feed, so that waiting for an event does not delay the stats.
	batches := make(chan []event.Event)
	reading, stop := context.WithCancelCause(r.Context())
	var reader sync.WaitGroup
	defer reader.Wait()
	defer stop(nil)
	reader.Go(func() {
		for reading.Err() == nil {
			events, err := feed.Next(reading)
			if err != nil {
				stop(err)
			}
			select {
			case batches <- events:
			case <-reading.Done():
			}
		}
	})

	statsDue := time.After(0) // nil while the client has the current counts
	socket.Serve(w, r, func(ctx context.Context) ([]any, error) {
		select {
		case events := <-batches:
			if statsDue == nil && slices.ContainsFunc(events, changesCounts) {
				statsDue = time.After(statsInterval)
			}
			return h.frames(events), nil
		case <-statsDue:
			statsDue = nil
			return []any{h.statsFrame()}, nil
		case <-reading.Done():
			return nil, context.Cause(reading)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
	return nil
}

func (h *handlers) statsFrame() frame {
	stored, unread := h.mails.Counts()
	return frame{"stats", object{"Total": stored, "Unread": unread, "Version": h.options.Version}}
}

func changesCounts(e event.Event) bool {
	switch e.Type {
	case event.Message, event.Deleted, event.Read, event.Resync:
		return true
	}
	return false
}

func (h *handlers) frames(events []event.Event) (frames []any) {
	for _, e := range events {
		switch e.Type {
		case event.Message:
			frames = append(frames, frame{"new", entryOf(e.Message)})
		case event.Deleted:
			for _, id := range e.IDs {
				frames = append(frames, frame{"delete", object{"ID": id}})
			}
		case event.Read, event.Tagged:
			frames = append(frames, h.updateFrames(e)...)
		case event.Resync:
			if e.Emptied {
				frames = append(frames, frame{Type: "truncate"})
			} else {
				frames = append(frames, frame{Type: "prune"})
			}
		case event.Attempt:
			ip, _, _ := net.SplitHostPort(e.Attempt.Session.Remote)
			data := object{"Level": "error", "Type": "smtpd", "IP": ip, "Message": e.Attempt.Reason}
			frames = append(frames, frame{"error", data})
		}
	}
	return frames
}

func (h *handlers) updateFrames(e event.Event) (frames []any) {
	for _, id := range e.IDs {
		m, err := h.mails.Summary(id)
		if err != nil {
			continue // the mail has been deleted, and a later frame says so
		}
		if e.Type == event.Read {
			frames = append(frames, frame{"update", object{"ID": id, "Read": m.Read}})
		} else {
			frames = append(frames, frame{"update", object{"ID": id, "Tags": sortedTags(m.Tags)}})
		}
	}
	return frames
}
