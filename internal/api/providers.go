package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/catcher-mail/catcher/internal/view"
)

// Providers are the functions behind the provider routes.
type Providers struct {
	// List takes the Host of the request, for the URL of a port that listens on all interfaces.
	List func(host string) ([]Provider, error)
	// SendEvent posts a delivery event to the app, and returns the app's HTTP status.
	SendEvent func(ctx context.Context, id, eventType, recipient string) (status int, err error)
}

// Provider is a mail provider whose API catcher can serve.
type Provider struct {
	Name            string  `json:"name" enum:"ses,sendgrid,postmark,mailgun,resend"`
	URL             *string `json:"url" doc:"The base URL for its SDK. Null without --providers or --providers-tls."`
	EventsURL       *string `json:"eventsUrl" doc:"From --provider-events, with any password masked."`
	VerificationKey *string `json:"verificationKey" doc:"What the app checks an event's signature with. Null for Postmark, which does not sign."`
}

// ProviderList has every provider, also when no port serves them.
type ProviderList struct {
	Providers []Provider `json:"providers"`
}

// DeliveryEventRequest says what became of a mail.
type DeliveryEventRequest struct {
	Type      string `json:"type" enum:"delivered,bounced,complained"`
	Recipient string `json:"recipient,omitempty" doc:"One of the mail's recipients. Default: the first."`
}

// DeliveryEventResult is how the app took an event.
type DeliveryEventResult struct {
	Status int `json:"status" doc:"The HTTP status that the app answered with."`
}

type providerHandlers struct {
	providers Providers
}

func (h providerHandlers) register(r router) {
	op := operation("listProviders", "GET /v1/providers", "List the providers' URLs and webhook keys")
	route(r, op, h.list, http.StatusOK)

	op = operation("sendDeliveryEvent", "POST /v1/messages/{id}/events",
		"Send the app a delivery event, as the mail's provider would")
	route(r, op, h.sendEvent, http.StatusOK)
}

type listProvidersInput struct {
	host string
}

// Resolve implements huma.Resolver.
func (in *listProvidersInput) Resolve(ctx huma.Context) []error {
	in.host = ctx.Host()
	return nil
}

func (h providerHandlers) list(_ context.Context, in *listProvidersInput) (*response[ProviderList], error) {
	providers, err := h.providers.List(in.host)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, ProviderList{Providers: view.OrEmpty(providers)}), nil
}

type sendEventInput struct {
	ID   string `path:"id"`
	Body DeliveryEventRequest
}

func (h providerHandlers) sendEvent(ctx context.Context, in *sendEventInput) (*response[DeliveryEventResult], error) {
	status, err := h.providers.SendEvent(ctx, in.ID, in.Body.Type, in.Body.Recipient)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, DeliveryEventResult{Status: status}), nil
}
