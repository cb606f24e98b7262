package client

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// slowAnswer is the extra time for a large mail, or for an app that is slow to take an event.
const slowAnswer = time.Minute

// Mail is a whole mail, with the receipt of its claim.
type Mail struct {
	*Message
	Receipt *Receipt
}

// Message claims a mail, and returns all of it.
func (in *Inbox) Message(ctx context.Context, options ClaimOptions) (*Mail, error) {
	receipt, err := in.Claim(ctx, options)
	if err != nil {
		return nil, err
	}
	m, err := in.client.Message(ctx, receipt.MessageID)
	if err != nil {
		return nil, err
	}
	// The receipt has the code and link that the claim asked for, which may not be the mail's main ones.
	m.Code = receipt.Code
	m.Link = receipt.VerificationURL
	return &Mail{Message: m, Receipt: receipt}, nil
}

// fetchMessage makes a call that answers with a whole mail, and lets that mail's methods reach catcher.
func (c *Client) fetchMessage(ctx context.Context, call call) (*Message, error) {
	m, err := fetch[Message](ctx, c, call)
	if err != nil {
		return nil, err
	}
	m.client = c
	for i := range m.Attachments {
		m.Attachments[i].client = c
	}
	return m, nil
}

// Raw gets the mail's source: the bytes as they were received.
func (m *Message) Raw(ctx context.Context) ([]byte, error) {
	return m.client.getBytes(ctx, m.path("raw"))
}

// Bytes gets the file's content, decoded.
func (a Attachment) Bytes(ctx context.Context) ([]byte, error) {
	// The URL starts with the server's base path, which the client adds itself.
	start := max(strings.LastIndex(a.URL, "/v1/messages/"), 0)
	return a.client.getBytes(ctx, a.URL[start:])
}

func (m *Message) path(part string) string {
	return "/v1/messages/" + url.PathEscape(m.ID) + "/" + part
}

func (c *Client) getBytes(ctx context.Context, path string) ([]byte, error) {
	got, err := c.sendWithRetries(ctx, call{method: http.MethodGet, path: fixedPath(path), extra: slowAnswer})
	if err != nil {
		return nil, err
	}
	if got.status != http.StatusOK {
		return nil, c.refusedError(got)
	}
	return got.body, nil
}
