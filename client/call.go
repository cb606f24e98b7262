package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"time"
)

const (
	grace        = 3 * time.Second  // for an answer that is due at the end of a wait
	patience     = 10 * time.Second // for a call that waits for nothing
	firstPause   = 25 * time.Millisecond
	longestPause = 500 * time.Millisecond
)

// call is a request that may be sent again. Its path and body are made anew from what is left of its wait.
type call struct {
	method string
	path   func(left time.Duration) string
	body   func(left time.Duration) any // sent as JSON
	wait   time.Duration                // how long catcher may hold back the answer
	header http.Header
	raw    []byte // the body as it is, if there is no JSON
	once   bool   // a repeat could do the thing twice
}

func fixed(path string) func(time.Duration) string { return func(time.Duration) string { return path } }

// answer is a response that was read to its end.
type answer struct {
	status int
	body   []byte
}

// do sends a call and decodes catcher's answer, which may be the 424 of a failed claim or expectation.
func (c *Client) do(ctx context.Context, call call, into any) error {
	got, err := c.exchange(ctx, call)
	if err != nil {
		return err
	}
	if got.status/100 != 2 && got.status != http.StatusFailedDependency {
		return c.refusal(got)
	}
	if into == nil {
		return nil
	}
	if known, ok := into.(interface{ isOurs() bool }); json.Unmarshal(got.body, into) != nil || ok && !known.isOurs() {
		return c.refusal(answer{status: got.status})
	}
	if whole, ok := into.(interface{ keep([]byte) }); ok {
		whole.keep(got.body)
	}
	return nil
}

// exchange rides out broken connections and a proxy's 502 to 504 for as long as the call may last.
func (c *Client) exchange(caller context.Context, call call) (answer, error) {
	if caller.Err() != nil {
		return answer{}, context.Cause(caller)
	}
	began, limit, key := time.Now(), patience, rand.Text()
	if call.wait > 0 {
		limit = call.wait + grace
	}
	ctx, cancel := context.WithTimeout(caller, limit)
	defer cancel()
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { c.reached.Store(true) }})

	var failure error
	for left, pause := call.wait, firstPause; ctx.Err() == nil; pause = min(2*pause, longestPause) {
		got, err := c.try(ctx, call, key, left)
		if err == nil {
			return got, nil
		} else if ctx.Err() != nil {
			break
		}
		// A catcher that was never there is a wrong URL, not a restart.
		if failure = err; call.once || !c.reached.Load() {
			return answer{}, &UnreachableError{URL: c.url, Err: failure}
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		left = max(call.wait-time.Since(began), 0)
	}
	took := time.Since(began)
	if errors.Is(caller.Err(), context.Canceled) || failure == nil && took < call.wait {
		return answer{}, context.Cause(caller)
	}
	if failure == nil {
		failure = fmt.Errorf("no answer in %s: %w", took.Round(time.Millisecond), ctx.Err())
	}
	return answer{}, &UnreachableError{URL: c.url, Err: failure}
}

func (c *Client) try(ctx context.Context, call call, key string, left time.Duration) (answer, error) {
	request, err := c.request(ctx, call, key, left)
	if err != nil {
		return answer{}, err
	}
	response, err := c.http.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return answer{}, wrapped.Err // without the query, which may hold an address
	}
	defer response.Body.Close()
	c.reached.Store(true)
	if response.StatusCode >= http.StatusBadGateway && response.StatusCode <= http.StatusGatewayTimeout {
		return answer{}, fmt.Errorf("the answer was %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	body, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, body}, err
}

func (c *Client) request(ctx context.Context, call call, key string, left time.Duration) (*http.Request, error) {
	body := call.raw
	if call.body != nil {
		var err error
		if body, err = json.Marshal(call.body(left)); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, call.method, c.url+call.path(left), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if call.header != nil {
		request.Header = call.header.Clone()
	}
	if call.body != nil {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "*/*")
		request.Header.Set("Idempotency-Key", key)
		// Or net/http would repeat a request with this header by itself, with the whole wait again.
		request.GetBody = nil
	}
	if c.login != nil {
		password, _ := c.login.Password()
		request.SetBasicAuth(c.login.Username(), password)
	}
	return request, nil
}

func (c *Client) refusal(got answer) error {
	refused := &RefusedError{}
	if json.Unmarshal(got.body, refused) != nil || refused.Name == "" || refused.Detail == "" {
		refused = &RefusedError{Name: "not_catcher", Detail: fmt.Sprintf(
			"%s answered %d %s, and not as catcher does. Check CATCHER_URL, with its scheme and base path.", c.url, got.status, http.StatusText(got.status))}
	}
	refused.Status = got.status
	return refused
}

// Answer is part of each type that is a whole response.
type Answer struct {
	// JSON is the response as catcher sent it, with null where the Go fields have zero values.
	JSON json.RawMessage `json:"-"`
}

func (a *Answer) keep(body []byte) { a.JSON = body }

// Another service's JSON decodes without error, and must not pass for an empty inbox or a claim without mail.
func (in *Inbox) isOurs() bool      { return in.Address != "" }
func (r *Receipt) isOurs() bool     { return r.Verdict != "" }
func (e *Expectation) isOurs() bool { return e.Verdict != "" }
func (l *MessageList) isOurs() bool { return l.Cursor != "" }
