package api

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/view"
)

// Releaser sends a stored mail to a real server. It gives the recipients who got it and those who are not allowed to.
type Releaser = func(ctx context.Context, id string, to []string) (sent, skipped []string, err error)

// ReleaseRequest says who gets a mail.
type ReleaseRequest struct {
	To recipients `json:"to,omitempty" doc:"All must be allowed. Unless told: those of the mail's own recipients who are."`
}

// Released says who got a mail.
type Released struct {
	To      []string `json:"to"`
	Skipped []string `json:"skipped" doc:"The mail's own recipients who are not on the allow-list."`
}

// recipients is a list, or one string with commas.
type recipients []string

func (r *recipients) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil && one != "" {
		*r = strings.Split(one, ",")
		return nil
	}
	return json.Unmarshal(data, (*[]string)(r))
}

func (recipients) Schema(huma.Registry) *huma.Schema {
	text := &huma.Schema{Type: huma.TypeString, MinLength: new(1)}
	return &huma.Schema{OneOf: []*huma.Schema{text, {Type: huma.TypeArray, Items: text}}}
}

func (d *door) releaseRoutes() {
	route(d, operation("releaseMessage", "POST /v1/messages/{id}/release", "Send a mail on to the relay server"), d.releaseMessage, http.StatusOK)
}

func (d *door) releaseMessage(ctx context.Context, in *struct {
	ID   string `path:"id"`
	Body *ReleaseRequest
},
) (*reply[Released], error) {
	if d.options.Release == nil {
		return nil, refusal.New(http.StatusConflict, "no_relay", "There is no server to send to: start catcher with --relay and --relay-allow.")
	}
	var to []string
	if in.Body != nil {
		to = in.Body.To
	}
	sent, skipped, err := d.options.Release(ctx, in.ID, to)
	return answer(http.StatusOK, Released{sent, view.OrEmpty(skipped)}, err)
}
