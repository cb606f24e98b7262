// Package client gets mail from a running catcher, for tests written in Go.
//
//	c, err := client.New(client.Options{})
//	inbox, err := c.Inbox(ctx, client.InboxOptions{})
//	// Have the app send to inbox.Address.
//	code, err := inbox.Code(ctx, client.ClaimOptions{})
//
// A call fails with a [*HandoffError] when no mail fits, an [*UnreachableError] when catcher does not answer, a
// [*RefusedError] when it turns the request down, or its context's error.
package client

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"
)

// DefaultURL is where a catcher listens unless told otherwise.
const DefaultURL = "http://127.0.0.1:8025"

// Options are a client's settings. The zero value reads them from the environment.
type Options struct {
	// URL may have credentials and a base path. It is CATCHER_URL unless told, or else DefaultURL.
	URL string
	// Run files inboxes and their receipts under a run, and never narrows a filter. It is CATCHER_RUN unless told.
	Run string
	// Transport is for a private certificate authority or the like.
	Transport http.RoundTripper
}

// Client talks to one catcher. It is safe for concurrent use.
type Client struct {
	url     string // without credentials or a final slash
	login   *url.Userinfo
	run     string
	http    *http.Client
	reached atomic.Bool // whether a connection was ever made
}

// New checks the options. It does not connect.
func New(options Options) (*Client, error) {
	base, err := parseURL(cmp.Or(strings.TrimSpace(options.URL), strings.TrimSpace(os.Getenv("CATCHER_URL")), DefaultURL))
	if err != nil {
		return nil, err
	}
	c := &Client{login: base.User, run: strings.TrimSpace(cmp.Or(options.Run, os.Getenv("CATCHER_RUN")))}
	c.url = base.Scheme + "://" + base.Host + strings.TrimRight(base.EscapedPath(), "/")
	if options.Transport == nil {
		// Parallel tests each hold a connection while they wait; the default would keep only two of them.
		options.Transport = &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 64, IdleConnTimeout: patience}
	}
	// Following a redirect would turn a POST into a GET.
	c.http = &http.Client{Transport: options.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return c, nil
}

func parseURL(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	base, err := url.Parse(text)
	// An @ past the host is the end of a password with a / or # in it. No message quotes the URL, for that password's sake.
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || strings.Contains(base.Path+base.RawQuery+base.Fragment, "@") {
		return nil, errors.New("catcher's URL (CATCHER_URL) is not one such as " + DefaultURL +
			" or https://user:password@example.com/mail; percent-encode the password")
	}
	return base, nil
}

// URL is where the client looks for catcher, without credentials.
func (c *Client) URL() string { return c.url }

// Run is the run that inboxes and receipts are filed under, or "".
func (c *Client) Run() string { return c.run }

// Get reads any JSON route, such as "/v1/tags", with the retries and errors of the other calls.
func (c *Client) Get(ctx context.Context, path string, into any) error {
	return c.do(ctx, call{method: http.MethodGet, path: fixed(path)}, into)
}

// Post calls a JSON route that is safe to repeat and may hold back its answer for wait. The body is made anew for each
// try, from what is left of the wait.
func (c *Client) Post(ctx context.Context, path string, wait time.Duration, body func(left time.Duration) any, into any) error {
	return c.do(ctx, call{method: http.MethodPost, path: fixed(path), wait: wait, body: body}, into)
}
