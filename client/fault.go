package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// FaultOptions say whose mail fails, and how. Set one of Inbox, Run and To.
type FaultOptions struct {
	Inbox string        `json:"inbox,omitempty"`
	Run   string        `json:"run,omitempty"`
	To    string        `json:"to,omitempty"`    // an address, or *@domain
	Reply int           `json:"reply,omitempty"` // refuse with this SMTP code, from 400 to 599
	Drop  bool          `json:"drop,omitempty"`  // hang up without a reply
	Delay time.Duration `json:"-"`               // wait this long first; alone, it delays the mail and then accepts it
	Times int           `json:"times,omitempty"` // how many deliveries it applies to: all by default
	TTL   time.Duration `json:"-"`               // how long the fault lasts: 10 minutes by default
}

type faultRequest struct {
	FaultOptions
	DelayMs int64 `json:"delayMs,omitempty"`
	TTLMs   int64 `json:"ttlMs,omitempty"`
}

// Fault is a rule that makes sending fail or stall.
type Fault struct {
	Answer
	ID        string    `json:"id"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// Fault makes sending fail or stall. It is never repeated, since that could add the rule twice.
func (c *Client) Fault(ctx context.Context, options FaultOptions) (*Fault, error) {
	options.Inbox = c.leases.resolve(options.Inbox)
	request := faultRequest{FaultOptions: options, DelayMs: options.Delay.Milliseconds(), TTLMs: options.TTL.Milliseconds()}
	return fetch[Fault](ctx, c, call{
		method:  http.MethodPost,
		path:    fixedPath("/v1/faults"),
		body:    func(time.Duration) any { return request },
		noRetry: true,
	})
}

// Fault is [Client.Fault] for this inbox. The fault ends with the inbox, if not sooner.
func (in *Inbox) Fault(ctx context.Context, options FaultOptions) (*Fault, error) {
	options.Inbox = in.ID
	return in.client.Fault(ctx, options)
}

// RemoveFault ends a fault before it ends by itself.
func (c *Client) RemoveFault(ctx context.Context, id string) error {
	return c.do(ctx, call{method: http.MethodDelete, path: fixedPath("/v1/faults/" + url.PathEscape(id))}, nil)
}
