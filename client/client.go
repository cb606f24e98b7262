// Package client gets mail from a running catcher, for tests written in Go.
//
//	c, err := client.New(client.Options{})
//	inbox, err := c.Inbox(ctx, client.InboxOptions{})
//	// Have the app send to inbox.Address.
//	code, err := inbox.Code(ctx, client.ClaimOptions{})
//
// A call fails with a [*HandoffError] when no mail fits, an [*UnreachableError] when catcher does not answer, a
// [*RefusedError] when it refuses the request, or its context's error.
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

// DefaultURL is where a catcher listens by default.
const DefaultURL = "http://127.0.0.1:8025"

// Options are a client's settings. The zero value reads them from the environment.
type Options struct {
	// URL may have credentials and a base path. The default is CATCHER_URL, or else DefaultURL.
	URL string
	// Run is the run that inboxes and their receipts belong to. It never narrows a filter. The default is CATCHER_RUN,
	// or else an ID for this attempt of a job on GitHub Actions, GitLab CI, CircleCI or Buildkite.
	Run string
	// Transport replaces the client's own, for example to trust a private certificate authority.
	Transport http.RoundTripper
}

// Client talks to one catcher. It is safe for concurrent use.
type Client struct {
	url          string // without credentials or a final slash
	login        *url.Userinfo
	run          string
	http         *http.Client
	hasConnected atomic.Bool
	leases       leases
}

// New checks the options. It does not connect.
func New(options Options) (*Client, error) {
	text := cmp.Or(strings.TrimSpace(options.URL), strings.TrimSpace(os.Getenv("CATCHER_URL")), DefaultURL)
	base, err := parseURL(text)
	if err != nil {
		return nil, err
	}
	return &Client{
		url:   base.Scheme + "://" + base.Host + strings.TrimRight(base.EscapedPath(), "/"),
		login: base.User,
		run:   cmp.Or(strings.TrimSpace(options.Run), runFromEnvironment(os.Getenv)),
		http:  newHTTPClient(options.Transport),
	}, nil
}

func newHTTPClient(transport http.RoundTripper) *http.Client {
	if transport == nil {
		transport = &http.Transport{
			Proxy: http.ProxyFromEnvironment,
			// Parallel tests each hold a connection while they wait. The default would keep only two of them.
			MaxIdleConnsPerHost: 64,
			IdleConnTimeout:     10 * time.Second,
		}
	}
	return &http.Client{
		Transport: transport,
		// Following a redirect would turn a POST into a GET.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// errBadURL does not quote the URL, because it may hold a password.
var errBadURL = errors.New("catcher's URL (CATCHER_URL) is not one such as " + DefaultURL +
	" or https://user:password@example.com/mail; percent-encode the password")

func parseURL(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	base, err := url.Parse(text)
	if err != nil {
		return nil, errBadURL
	}
	isHTTP := base.Scheme == "http" || base.Scheme == "https"
	// An @ after the host is the end of a password that has an unescaped /, ? or #.
	hasBrokenPassword := strings.Contains(base.Path+base.RawQuery+base.Fragment, "@")
	if !isHTTP || base.Host == "" || hasBrokenPassword {
		return nil, errBadURL
	}
	return base, nil
}

// URL is where the client looks for catcher, without credentials.
func (c *Client) URL() string { return c.url }

// Run is the run that inboxes and receipts belong to, or "".
func (c *Client) Run() string { return c.run }

// Get reads any JSON route, such as "/v1/tags", with the retries and errors of the other calls.
func (c *Client) Get(ctx context.Context, path string, into any) error {
	return c.do(ctx, call{method: http.MethodGet, path: fixedPath(path)}, into)
}

// Post calls a JSON route that is safe to repeat and may delay its answer for wait. Each try builds its body from what
// is left of the wait.
func (c *Client) Post(
	ctx context.Context, path string, wait time.Duration, body func(waitLeft time.Duration) any, into any,
) error {
	return c.do(ctx, call{method: http.MethodPost, path: fixedPath(path), wait: wait, body: body}, into)
}
