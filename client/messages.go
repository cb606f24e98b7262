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
	Limit  int           // 50 unless told
	Before string        // a mail's cursor, to page back
	Wait   time.Duration // hold an empty answer this long, until mail matches
}

// MessageList is a page of mail.
type MessageList struct {
	Answer
	Messages []ListedMessage `json:"messages"`
	Cursor   string          `json:"cursor"` // pass as After to get later mail, without gap or repeat
}

// List finds mail, and takes none.
func (c *Client) List(ctx context.Context, options ListOptions) (*MessageList, error) {
	query := options.query()
	if options.Limit != 0 {
		query.Set("limit", strconv.Itoa(options.Limit))
	}
	if options.Before != "" {
		query.Set("before", options.Before)
	}
	return fetch[MessageList](ctx, c, call{method: http.MethodGet, wait: max(options.Wait, 0), path: func(left time.Duration) string {
		query.Set("waitMs", strconv.FormatInt(left.Milliseconds(), 10))
		return "/v1/messages?" + query.Encode()
	}})
}

// Message gets a whole mail.
func (c *Client) Message(ctx context.Context, id string) (*Message, error) {
	return fetch[Message](ctx, c, call{method: http.MethodGet, path: fixed("/v1/messages/" + url.PathEscape(id))})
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
	return fetch[Message](ctx, c, call{
		method: http.MethodPost, path: fixed("/v1/messages?" + query.Encode()), header: http.Header{"Content-Type": {"message/rfc822"}},
		raw: mail, once: true, wait: patience + time.Duration(len(mail)/slowestUpload)*time.Second,
	})
}

func fetch[T any](ctx context.Context, c *Client, call call) (*T, error) {
	value := new(T)
	if err := c.do(ctx, call, value); err != nil {
		return nil, err
	}
	return value, nil
}
