package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// ListOptions say which mail to list: newest first or, with After, oldest first.
type ListOptions struct {
	Filter
	Limit  int           // 50 by default
	Before string        // a mail's cursor, to page back
	Wait   time.Duration // how long to wait while no mail matches
}

// MessageList is a page of mail.
type MessageList struct {
	Answer
	Messages []ListedMessage `json:"messages"`
	Cursor   string          `json:"cursor"` // pass as After to get later mail, without gap or repeat
}

// List finds mail without claiming it.
func (c *Client) List(ctx context.Context, options ListOptions) (*MessageList, error) {
	options.Inbox = c.leases.resolve(options.Inbox)
	query := options.query()
	if options.Limit != 0 {
		query.Set("limit", strconv.Itoa(options.Limit))
	}
	if options.Before != "" {
		query.Set("before", options.Before)
	}
	return fetch[MessageList](ctx, c, call{
		method: http.MethodGet,
		wait:   max(options.Wait, 0),
		path: func(waitLeft time.Duration) string {
			query.Set("waitMs", strconv.FormatInt(waitLeft.Milliseconds(), 10))
			return "/v1/messages?" + query.Encode()
		},
	})
}

// Message gets a whole mail by its ID, and claims nothing.
func (c *Client) Message(ctx context.Context, id string) (*Message, error) {
	return c.fetchMessage(ctx, call{method: http.MethodGet, path: fixedPath("/v1/messages/" + url.PathEscape(id))})
}

// Send delivers a mail as if it had come by SMTP. What the envelope leaves out is taken from the mail's headers. It is
// never repeated, since that could store the mail twice.
func (c *Client) Send(ctx context.Context, mail []byte, envelope Envelope) (*Message, error) {
	query := url.Values{}
	if envelope.From != "" {
		query.Set("from", envelope.From)
	}
	if len(envelope.To) > 0 {
		query.Set("to", strings.Join(envelope.To, ","))
	}
	const slowestUpload = 1 << 20 // bytes a second
	uploadTime := time.Duration(len(mail)/slowestUpload) * time.Second
	return c.fetchMessage(ctx, call{
		method:  http.MethodPost,
		path:    fixedPath("/v1/messages?" + query.Encode()),
		header:  http.Header{"Content-Type": {"message/rfc822"}},
		rawBody: mail,
		wait:    defaultTimeout + uploadTime,
		noRetry: true,
	})
}
