package client

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"
)

// longestQuiet is the most that a lease waits for the previous holder's quiet time, on top of its own wait.
const longestQuiet = time.Minute

// InboxOptions ask for an inbox. The zero value gets a new address that never expires.
type InboxOptions struct {
	Run     string        `json:"run,omitempty"`     // the client's by default
	Label   string        `json:"label,omitempty"`   // a name for people, such as the test's
	Address string        `json:"address,omitempty"` // lease this address instead of generating one
	Domain  string        `json:"domain,omitempty"`  // generate the address at this domain
	TTL     time.Duration `json:"-"`                 // how long a lease lasts without use: 10 minutes by default
	Wait    time.Duration `json:"-"`                 // how long to queue while another holds the address
	// Quiet is how long a leased address stays closed if the lease ends without its mail: 5 seconds by default.
	Quiet time.Duration `json:"-"`
}

type inboxRequest struct {
	InboxOptions
	TTLMs   int64  `json:"ttlMs,omitempty"`
	WaitMs  int64  `json:"waitMs,omitempty"`
	QuietMs *int64 `json:"quietMs,omitempty"`
}

// Inbox is one test's use of an address. Its fields are as they were when it was made.
type Inbox struct {
	Answer
	ID          string    `json:"id"`
	Address     string    `json:"address"`
	RunID       string    `json:"runId"`
	Label       string    `json:"label"`
	Cursor      string    `json:"cursor"`
	CreatedAt   time.Time `json:"createdAt"`
	TriggeredAt time.Time `json:"triggeredAt,omitzero"`
	ExpiresAt   time.Time `json:"expiresAt,omitzero"` // zero for a generated address

	client *Client
}

// Inbox makes a new address, or leases a fixed one.
func (c *Client) Inbox(ctx context.Context, options InboxOptions) (*Inbox, error) {
	options.Run = cmp.Or(options.Run, c.run)
	create := call{
		method: http.MethodPost,
		path:   fixedPath("/v1/inboxes"),
		wait:   max(options.Wait, 0),
		body: func(waitLeft time.Duration) any {
			request := inboxRequest{InboxOptions: options, TTLMs: options.TTL.Milliseconds(), WaitMs: waitLeft.Milliseconds()}
			if options.Quiet != 0 {
				request.QuietMs = new(max(options.Quiet, 0).Milliseconds())
			}
			return request
		},
	}
	if options.Address == "" {
		return c.fetchInbox(ctx, create)
	}
	create.extra = longestQuiet
	in, err := c.fetchInbox(ctx, create)
	if err != nil {
		return nil, err
	}
	c.leases.add(in)
	return in, nil
}

// FindInbox returns an active inbox that was made elsewhere, by its ID or address.
func (c *Client) FindInbox(ctx context.Context, name string) (*Inbox, error) {
	path := "/v1/inboxes/" + url.PathEscape(c.leases.resolve(name))
	return c.fetchInbox(ctx, call{method: http.MethodGet, path: fixedPath(path)})
}

func (c *Client) fetchInbox(ctx context.Context, call call) (*Inbox, error) {
	in := &Inbox{client: c}
	if err := c.do(ctx, call, in); err != nil {
		return nil, err
	}
	return in, nil
}

// Trigger makes earlier mail stop counting for the inbox. Call it just before the action that sends.
func (in *Inbox) Trigger(ctx context.Context) error {
	return in.change(ctx, http.MethodPost, "/trigger")
}

// Renew keeps a lease for another TTL. Any other use of the inbox does so too.
func (in *Inbox) Renew(ctx context.Context) error {
	return in.change(ctx, http.MethodPost, "/renew")
}

// Release ends the inbox, unless it has ended already. The mail stays.
func (in *Inbox) Release(ctx context.Context) error {
	err := in.change(ctx, http.MethodDelete, "")
	if refused, ok := errors.AsType[*RefusedError](err); ok && refused.Name == "lease_ended" {
		return nil
	}
	return err
}

func (in *Inbox) change(ctx context.Context, method, action string) error {
	return in.client.do(ctx, call{method: method, path: fixedPath("/v1/inboxes/" + in.ID + action)}, nil)
}

// scope narrows the filter of a claim or expectation to this inbox, and adds the inbox's run.
func (in *Inbox) scope(f *Filter) {
	f.Inbox = in.ID
	f.Run = cmp.Or(f.Run, in.RunID)
}

// Claim is [Client.Claim] for this inbox.
func (in *Inbox) Claim(ctx context.Context, options ClaimOptions) (*Receipt, error) {
	in.scope(&options.Filter)
	return in.client.Claim(ctx, options)
}

// Code is [Client.Code] for this inbox.
func (in *Inbox) Code(ctx context.Context, options ClaimOptions) (string, error) {
	in.scope(&options.Filter)
	return in.client.Code(ctx, options)
}

// Link is [Client.Link] for this inbox.
func (in *Inbox) Link(ctx context.Context, options ClaimOptions) (string, error) {
	in.scope(&options.Filter)
	return in.client.Link(ctx, options)
}

// ExpectCount is [Client.ExpectCount] for this inbox.
func (in *Inbox) ExpectCount(ctx context.Context, count int, options ExpectOptions) (*Expectation, error) {
	in.scope(&options.Filter)
	return in.client.ExpectCount(ctx, count, options)
}

// List is [Client.List] for this inbox.
func (in *Inbox) List(ctx context.Context, options ListOptions) (*MessageList, error) {
	options.Inbox = in.ID
	return in.client.List(ctx, options)
}
