package api

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/socket"
	"github.com/catcher-mail/catcher/internal/view"
)

type eventHandlers struct {
	mails   *mail.Service
	inboxes *handoff.Inboxes
}

func (h eventHandlers) register(r router) {
	op := operation("followEvents", "GET /v1/events", "Follow mail over a WebSocket")
	op.Description = `Each frame is JSON: {"type": "message", "message": ListedMessage}. ` +
		"To resume, pass the last message's cursor as after."
	rawRoute(r, op, "application/json", h.follow)
}

type followInput struct {
	match.Spec
	Changes bool `query:"changes" doc:"Also send deleted, read, tagged, released, claim, attempt, run, fault and resync frames, for all mail."`
}

func (h eventHandlers) follow(w http.ResponseWriter, r *http.Request, in *followInput) error {
	filter, err := in.Filter()
	if err != nil {
		return err
	}
	filter, done, err := h.inboxes.UseUntilDone(filter)
	if err != nil {
		return err
	}
	defer done()
	feed, err := h.mails.Follow(filter, mail.FeedOptions{Changes: in.Changes})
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
		for i, e := range events {
			frames[i] = newFrame(e)
		}
		return frames, nil
	})
	return nil
}

type frame struct {
	Type    event.Type          `json:"type"`
	Message *view.ListedMessage `json:"message,omitempty"`
	IDs     []string            `json:"ids,omitempty"`
	RunID   string              `json:"runId,omitempty"`
}

func newFrame(e event.Event) frame {
	f := frame{Type: e.Type, IDs: e.IDs, RunID: e.Run}
	if e.Message != nil {
		f.Message = new(view.Listed(e.Message))
	}
	return f
}
