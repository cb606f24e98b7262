package api

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/socket"
	"github.com/catcher-mail/catcher/internal/view"
)

type eventHandlers struct {
	box *inbox.Inbox
}

func (h eventHandlers) register(r router) {
	op := operation("followEvents", "GET /v1/events", "Follow mail over a WebSocket")
	op.Description = `Each frame is JSON: {"type": "message", "message": ListedMessage}. ` +
		"To resume, pass the last message's cursor as after."
	rawRoute(r, op, "application/json", h.follow)
}

type followInput struct {
	match.Spec
	Changes bool `query:"changes" doc:"Also send deleted, read, tagged, claim, attempt, run, fault and resync frames, for all mail."`
}

func (h eventHandlers) follow(w http.ResponseWriter, r *http.Request, in *followInput) error {
	filter, err := in.Filter()
	if err != nil {
		return err
	}
	feed, err := h.box.Follow(filter, inbox.FeedOptions{Changes: in.Changes})
	if err != nil {
		return err
	}
	defer feed.Close()
	socket.Serve(w, r, func(ctx context.Context) ([]any, error) {
		events, err := feed.Next(ctx)
		if err != nil {
			return nil, err
		}
		frames := make([]any, len(events))
		for i, event := range events {
			frames[i] = newFrame(event)
		}
		return frames, nil
	})
	return nil
}

type frame struct {
	Type    inbox.EventType     `json:"type"`
	Message *view.ListedMessage `json:"message,omitempty"`
	IDs     []string            `json:"ids,omitempty"`
	RunID   string              `json:"runId,omitempty"`
}

func newFrame(event inbox.Event) frame {
	f := frame{Type: event.Type, IDs: event.IDs, RunID: event.Run}
	if event.Message != nil {
		f.Message = new(view.Listed(event.Message))
	}
	return f
}
