package api

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/view"
)

// Releaser sends a stored mail to a real server. It returns the recipients who got it, and those not allowed.
type Releaser = func(ctx context.Context, id string, to []string) (sent, skipped []string, err error)

// ReleaseRequest says who gets a mail.
type ReleaseRequest struct {
	To recipients `json:"to,omitempty" doc:"Written as in a To header. All must be on the allow-list. Default: the mail's own recipients who are on it."`
}

// Released says who got a mail.
type Released struct {
	To      []string `json:"to"`
	Skipped []string `json:"skipped" doc:"The mail's own recipients who are not on the allow-list."`
}

// recipients is one string or a list of strings, each written like a To header.
type recipients []string

func (r *recipients) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil && one != "" {
		*r = []string{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(r))
}

// addresses keeps a string that has no address, so that it is refused and does not stand for the default recipients.
func (r recipients) addresses() []string {
	var addresses []string
	for _, list := range r {
		parsed := message.ParseAddresses(list)
		if len(parsed) == 0 {
			addresses = append(addresses, list)
		}
		for _, mailbox := range parsed {
			addresses = append(addresses, mailbox.Address)
		}
	}
	return addresses
}

func (recipients) Schema(huma.Registry) *huma.Schema {
	text := &huma.Schema{Type: huma.TypeString, MinLength: new(1)}
	return &huma.Schema{OneOf: []*huma.Schema{text, {Type: huma.TypeArray, Items: text}}}
}

type releaseHandlers struct {
	release Releaser
}

func (h releaseHandlers) register(r router) {
	op := operation("releaseMessage", "POST /v1/messages/{id}/release", "Send a mail on to the relay server")
	route(r, op, h.relay, http.StatusOK)
}

type releaseInput struct {
	ID   string `path:"id"`
	Body *ReleaseRequest
}

func (h releaseHandlers) relay(ctx context.Context, in *releaseInput) (*response[Released], error) {
	if h.release == nil {
		return nil, problem.New(http.StatusConflict, "no_relay",
			"There is no server to send to: start catcher with --relay and --relay-allow.")
	}
	var to []string
	if in.Body != nil {
		to = in.Body.To.addresses()
	}
	sent, skipped, err := h.release(ctx, in.ID, to)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, Released{To: sent, Skipped: view.OrEmpty(skipped)}), nil
}
