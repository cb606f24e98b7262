package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
	"github.com/catcher-mail/catcher/internal/problem"
)

const webhookTimeout = 15 * time.Second

// Events sends delivery events to the app.
type Events struct {
	mails     *mail.Service
	providers map[string]Provider
	urls      map[string]*url.URL
	client    *http.Client
	log       *slog.Logger
}

// NewEvents takes the app's webhook URLs by provider name. It opens no connection.
func NewEvents(mails *mail.Service, providers []Provider, urls map[string]*url.URL, log *slog.Logger) *Events {
	events := &Events{mails: mails, providers: map[string]Provider{}, urls: urls, log: log}
	for _, provider := range providers {
		events.providers[provider.Name()] = provider
	}
	events.client = &http.Client{
		// No proxy and no redirect: an event goes to the server that was named, and to no other.
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       webhookTimeout,
	}
	return events
}

// Send posts one event about a mail, and returns the app's HTTP status. An empty recipient is the mail's first.
func (e *Events) Send(ctx context.Context, id string, eventType EventType, recipient string) (status int, err error) {
	summary, err := e.mails.Summary(id)
	if err != nil {
		return 0, err
	}
	session, err := e.mails.Session(summary)
	if err != nil {
		return 0, err
	}
	provider, isProvider := e.providers[session.Protocol]
	if !isProvider {
		return 0, problem.Conflict("not_from_provider",
			"The mail came by %s. Only mail that was sent through a provider's API has delivery events.", session.Protocol)
	}
	target, hasURL := e.urls[provider.Name()]
	if !hasURL {
		return 0, problem.Conflict("no_events_url",
			"There is nowhere to send the event: start catcher with --provider-events %s=URL.", provider.Name())
	}
	event := Event{
		Type:   eventType,
		At:     time.Now().UTC(),
		Mail:   summary,
		MailID: session.ProviderMessageID,
	}
	event.Recipient, err = findRecipient(summary.Envelope, recipient)
	if err != nil {
		return 0, err
	}
	if err := json.Unmarshal(session.ProviderData, &event.Data); err != nil {
		return 0, fmt.Errorf("read the event data of message %s: %w", id, err)
	}
	webhook, err := provider.Webhook(event)
	if err != nil {
		return 0, err
	}
	return e.post(ctx, target, webhook)
}

// findRecipient returns a recipient as the app spelled it.
func findRecipient(envelope message.Envelope, wanted string) (string, error) {
	for _, recipient := range envelope.To {
		if wanted == "" || message.CanonicalAddress(recipient) == message.CanonicalAddress(Address(wanted).Address) {
			return recipient, nil
		}
	}
	return "", problem.Invalid("unknown_recipient",
		"The mail was not sent to %s, but to %s.", phrase.Quote(wanted), phrase.QuotedList(phrase.Address, envelope.To))
}

func (e *Events) post(ctx context.Context, target *url.URL, webhook Webhook) (status int, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(webhook.Body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "catcher")
	maps.Copy(request.Header, webhook.Header)
	response, err := e.client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // without the URL, whose path may be a secret
	}
	if err != nil {
		return 0, problem.New(http.StatusBadGateway, "event_not_delivered",
			"The app at %s did not answer: %v. Check --provider-events.", target.Host, err)
	}
	defer response.Body.Close()
	return response.StatusCode, nil
}
