package api

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/socket"
	"github.com/catcher-mail/catcher/internal/view"
)

type frame struct {
	Type    inbox.EventType     `json:"type"`
	Message *view.ListedMessage `json:"message,omitempty"`
	IDs     []string            `json:"ids,omitempty"`
	RunID   string              `json:"runId,omitempty"`
}

func (d *door) eventRoutes() {
	op := operation("followEvents", "GET /v1/events", "Follow mail over a WebSocket")
	op.Description = `Each frame is JSON: {"type": "message", "message": ListedMessage}. To resume, pass the last message's cursor as after.`
	stream(d, op, "application/json", d.followEvents)
}

func (d *door) followEvents(w http.ResponseWriter, r *http.Request, in *struct {
	match.Spec
	Changes bool `query:"changes" doc:"Also send deleted, read, tagged, claim, attempt, run, fault and resync frames, for all mail."`
},
) error {
	filter, err := in.Filter()
	if err != nil {
		return err
	}
	feed, err := d.box.Follow(filter, inbox.FeedOptions{Changes: in.Changes})
	if err != nil {
		return err
	}
	defer feed.Close()
	socket.Serve(w, r, func(ctx context.Context) (frames []any, err error) {
		events, err := feed.Next(ctx)
		for _, event := range events {
			next := frame{Type: event.Type, IDs: event.IDs, RunID: event.Run}
			if event.Message != nil {
				next.Message = new(view.Listed(event.Message))
			}
			frames = append(frames, next)
		}
		return frames, err
	})
	return nil
}
