package mailpit

import (
	"context"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/socket"
)

const statsInterval = 250 * time.Millisecond

type frame struct {
	Type string
	Data any
}

func (d *door) events(w http.ResponseWriter, r *http.Request) error {
	feed, err := d.box.Follow(match.Filter{}, inbox.FeedOptions{Changes: true})
	if err != nil {
		return err
	}
	defer feed.Close()

	// The feed is read apart from the socket, so that waiting for it does not hold back the stats.
	batches := make(chan []inbox.Event)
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

	statsDue := time.After(0)
	socket.Serve(w, r, func(ctx context.Context) ([]any, error) {
		select {
		case events := <-batches:
			if statsDue == nil && slices.ContainsFunc(events, changesCounts) {
				statsDue = time.After(statsInterval)
			}
			return d.frames(events), nil
		case <-statsDue:
			statsDue = nil
			stored, unread := d.box.Counts()
			return []any{frame{"stats", object{"Total": stored, "Unread": unread, "Version": d.options.Version}}}, nil
		case <-reading.Done():
			return nil, context.Cause(reading)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
	return nil
}

func changesCounts(event inbox.Event) bool {
	return slices.Contains([]inbox.EventType{inbox.EventMessage, inbox.EventDeleted, inbox.EventRead, inbox.EventResync}, event.Type)
}

func (d *door) frames(events []inbox.Event) (frames []any) {
	for _, event := range events {
		switch event.Type {
		case inbox.EventMessage:
			frames = append(frames, frame{"new", entryOf(event.Message)})
		case inbox.EventDeleted:
			for _, id := range event.IDs {
				frames = append(frames, frame{"delete", object{"ID": id}})
			}
		case inbox.EventRead, inbox.EventTagged:
			frames = append(frames, d.updates(event)...)
		case inbox.EventResync:
			if event.Emptied {
				frames = append(frames, frame{Type: "truncate"})
			} else {
				frames = append(frames, frame{Type: "prune"})
			}
		case inbox.EventAttempt:
			ip, _, _ := net.SplitHostPort(event.Attempt.Session.Remote)
			frames = append(frames, frame{"error", object{"Level": "error", "Type": "smtpd", "IP": ip, "Message": event.Attempt.Reason}})
		}
	}
	return frames
}

func (d *door) updates(event inbox.Event) (frames []any) {
	for _, id := range event.IDs {
		m, err := d.box.Summary(id)
		switch {
		case err != nil: // deleted since, which a later frame tells
		case event.Type == inbox.EventRead:
			frames = append(frames, frame{"update", object{"ID": id, "Read": m.Read}})
		default:
			frames = append(frames, frame{"update", object{"ID": id, "Tags": sortedTags(m.Tags)}})
		}
	}
	return frames
}
