// Package webhook posts each new mail to a URL, as the Standard Webhooks specification describes.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/view"
)

const (
	defaultTimeout   = 15 * time.Second
	maxResponseBytes = 64 << 10 // read so that the connection can be used again
)

// Options are the settings that all webhooks share.
type Options struct {
	Secret   Secret
	Search   string
	Timeout  time.Duration // of each request; 15 seconds if zero
	Outcomes *follow.Outcomes
}

type payload struct {
	Type      string             `json:"type"`
	Timestamp message.Time       `json:"timestamp"`
	Data      view.ListedMessage `json:"data"`
}

type hook struct {
	url    string
	secret Secret
	client *http.Client
}

// New returns the target that posts to a URL. It opens no connection.
func New(to URL, options Options, log *slog.Logger) follow.Target {
	client := &http.Client{
		// No proxy and no redirect: mail goes to the server that was named, and to no other.
		Transport:     &http.Transport{IdleConnTimeout: 30 * time.Second},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       cmp.Or(options.Timeout, defaultTimeout),
	}
	h := &hook{url: to.full, secret: options.Secret, client: client}
	return follow.Target{
		Name:     "webhook " + to.full,
		Search:   options.Search,
		Send:     h.send,
		Log:      log.With("webhook", to.host),
		Outcomes: options.Outcomes,
	}
}

func (h *hook) send(ctx context.Context, m *message.Summary) error {
	request, err := h.request(ctx, m)
	if err != nil {
		return err
	}
	response, err := h.client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err // without the URL, whose path may be a secret
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxResponseBytes) // only the status counts

	if response.StatusCode/100 == 2 {
		return nil
	}
	err = fmt.Errorf("the receiver answered %d", response.StatusCode)
	if response.StatusCode == http.StatusGone {
		return fmt.Errorf("%w: %w", follow.ErrGone, err)
	}
	return follow.RetryAfterError{Err: err, Wait: retryAfter(response.Header.Get("Retry-After"))}
}

func (h *hook) request(ctx context.Context, m *message.Summary) (*http.Request, error) {
	body, err := json.Marshal(payload{
		Type:      "message.received",
		Timestamp: message.Time{Time: m.ReceivedAt},
		Data:      view.Listed(m),
	})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, h.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	now := time.Now()
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "catcher")
	request.Header.Set(standardwebhooks.HeaderWebhookID, m.ID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if h.secret.signer == nil {
		return request, nil
	}
	signature, err := h.secret.signer.Sign(m.ID, now, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}

// retryAfter reads seconds or a date (RFC 9110 section 10.2.3), and returns 0 for anything else.
func retryAfter(value string) time.Duration {
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.ParseUint(value, 10, 32)
	return time.Duration(seconds) * time.Second
}
