package api

import (
	"bufio"
	"context"
	"net/http"
	"strings"
	"unicode"

	"github.com/danielgtaylor/huma/v2"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
)

// deliverInput has no Body field, so that huma leaves the body unread and a large mail is streamed to disk.
type deliverInput struct {
	From string   `query:"from" doc:"The envelope sender. Default: the From header's address or, with to, none."`
	To   []string `query:"to" doc:"The envelope recipients, separated by commas. Default: those in To, Cc and Bcc."`

	request huma.Context
}

// Resolve implements huma.Resolver.
func (in *deliverInput) Resolve(ctx huma.Context) []error {
	in.request = ctx
	return nil
}

func (in *deliverInput) envelope() (message.Envelope, error) {
	if strings.ContainsFunc(in.From, unicode.IsControl) {
		return message.Envelope{}, problem.Invalid("bad_address", "from %.200q is not an address.", in.From)
	}
	envelope := message.Envelope{From: in.From}
	for _, to := range in.To {
		address := strings.TrimSpace(to)
		if address == "" || strings.ContainsFunc(to, unicode.IsControl) {
			return message.Envelope{}, problem.Invalid("bad_address", "to %.200q is not an address.", to)
		}
		envelope.To = append(envelope.To, match.RestorePlus(address))
	}
	return envelope, nil
}

func (h messageHandlers) deliver(ctx context.Context, in *deliverInput) (*response[Message], error) {
	contentType := in.request.Header("Content-Type")
	if strings.Contains(contentType, "json") || strings.HasPrefix(contentType, "multipart/form-data") {
		return nil, problem.New(http.StatusUnsupportedMediaType, "not_a_mail",
			"Send the mail itself as the body, with Content-Type: message/rfc822.")
	}
	body := bufio.NewReader(in.request.BodyReader())
	if _, err := body.Peek(1); err != nil {
		return nil, problem.Invalid("empty_mail",
			"The body is empty. Send the mail's bytes, as curl --data-binary @mail.eml does.")
	}
	envelope, err := in.envelope()
	if err != nil {
		return nil, err
	}
	session := message.Session{Via: "http", Protocol: message.ProtocolImport, Remote: in.request.RemoteAddr()}
	stored, err := h.mails.Deliver(envelope, session, body)
	if err != nil {
		return nil, err
	}
	m, err := h.mails.Load(ctx, stored, match.PartBody, match.PartPreview)
	if err != nil {
		return nil, err
	}
	full, err := h.fullMessage(m)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusCreated, full), nil
}
