package client

import (
	"context"
	"net/http"
	"time"
)

// Provider is a mail provider's API, as catcher serves it.
type Provider struct {
	Name            string `json:"name"`
	URL             string `json:"url"`             // the base URL for its SDK
	EventsURL       string `json:"eventsUrl"`       // where the app takes this provider's webhooks
	VerificationKey string `json:"verificationKey"` // with which the app verifies them
}

type providerList struct {
	Providers []Provider `json:"providers"`
}

// Providers lists the provider APIs.
func (c *Client) Providers(ctx context.Context) ([]Provider, error) {
	var list providerList
	err := c.Get(ctx, "/v1/providers", &list)
	return list.Providers, err
}

// ProviderEvent is what a provider tells an app about a mail.
type ProviderEvent struct {
	Type      string `json:"type"`                // "delivered", "bounced" or "complained"
	Recipient string `json:"recipient,omitempty"` // the mail's first by default
}

type providerEventResult struct {
	Status int `json:"status"`
}

// ProviderEvent sends the app a webhook about this mail, as the provider that it came through would. It returns the
// HTTP status with which the app answered, and is never repeated.
func (m *Message) ProviderEvent(ctx context.Context, event ProviderEvent) (int, error) {
	var result providerEventResult
	err := m.client.do(ctx, call{
		method:  http.MethodPost,
		path:    fixedPath(m.path("events")),
		body:    func(time.Duration) any { return event },
		extra:   slowAnswer,
		noRetry: true,
	}, &result)
	return result.Status, err
}
