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
	answerGrace     = 3 * time.Second  // added to a call's wait, for its answer to arrive
	defaultTimeout  = 10 * time.Second // for a call that does not wait
	firstRetryPause = 25 * time.Millisecond
	maxRetryPause   = 500 * time.Millisecond
)

// call is a request that may be retried. Each try builds its path and body from what is left of the wait.
type call struct {
	method  string
	path    func(waitLeft time.Duration) string
	body    func(waitLeft time.Duration) any // sent as JSON
	rawBody []byte                           // sent if body is nil
	header  http.Header
	wait    time.Duration // how long catcher may delay its answer
	extra   time.Duration // how much longer than that the answer may take
	noRetry bool          // a retry could do the work twice
}

func fixedPath(path string) func(time.Duration) string {
	return func(time.Duration) string { return path }
}

func (c call) timeout() time.Duration {
	if c.wait > 0 {
		return c.wait + c.extra + answerGrace
	}
	return defaultTimeout + c.extra
}

// do sends a call, and decodes the response into result unless that is nil.
func (c *Client) do(ctx context.Context, call call, result any) error {
	got, err := c.sendWithRetries(ctx, call)
	if err != nil {
		return err
	}
	return c.decode(got, result)
}

// fetch is do for a result of type T.
func fetch[T any](ctx context.Context, c *Client, call call) (*T, error) {
	result := new(T)
	if err := c.do(ctx, call, result); err != nil {
		return nil, err
	}
	return result, nil
}

// sendWithRetries retries after a broken connection or a proxy's 502 to 504, until the call's timeout.
func (c *Client) sendWithRetries(callerCtx context.Context, call call) (response, error) {
	if callerCtx.Err() != nil {
		return response{}, context.Cause(callerCtx)
	}
	began := time.Now()
	ctx, cancel := context.WithTimeout(callerCtx, call.timeout())
	defer cancel()
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { c.hasConnected.Store(true) },
	})

	idempotencyKey := rand.Text()
	waitLeft := call.wait
	pause := firstRetryPause
	var lastErr error
	for ctx.Err() == nil {
		got, err := c.sendOnce(ctx, call, idempotencyKey, waitLeft)
		if err == nil {
			return got, nil
		}
		if ctx.Err() != nil {
			break
		}
		lastErr = err
		// If there has never been a connection, the cause is a wrong URL, not a restart.
		if call.noRetry || !c.hasConnected.Load() {
			return response{}, &UnreachableError{URL: c.url, Err: lastErr}
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		pause = min(2*pause, maxRetryPause)
		waitLeft = max(call.wait-time.Since(began), 0)
	}

	took := time.Since(began)
	callerCanceled := errors.Is(callerCtx.Err(), context.Canceled)
	endedDuringWait := lastErr == nil && took < call.wait+call.extra // the caller's deadline came before an answer was due
	if callerCanceled || endedDuringWait {
		return response{}, context.Cause(callerCtx)
	}
	if lastErr == nil {
		lastErr = fmt.Errorf("no answer in %s: %w", took.Round(time.Millisecond), ctx.Err())
	}
	return response{}, &UnreachableError{URL: c.url, Err: lastErr}
}

func (c *Client) sendOnce(ctx context.Context, call call, key string, waitLeft time.Duration) (response, error) {
	request, err := c.newRequest(ctx, call, key, waitLeft)
	if err != nil {
		return response{}, err
	}
	got, err := c.http.Do(request)
	if err != nil {
		return response{}, withoutURL(err)
	}
	defer got.Body.Close()
	c.hasConnected.Store(true)
	isGatewayError := got.StatusCode >= http.StatusBadGateway && got.StatusCode <= http.StatusGatewayTimeout
	// Where there will be no retry, catcher's own reason is the better error.
	isRefusal := call.noRetry && got.Header.Get("Content-Type") == "application/problem+json"
	if isGatewayError && !isRefusal {
		return response{}, fmt.Errorf("the answer was %d %s", got.StatusCode, http.StatusText(got.StatusCode))
	}
	body, err := io.ReadAll(got.Body)
	return response{got.StatusCode, body}, err
}

// withoutURL removes the URL from an error, because its query may hold an address.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

func (c *Client) newRequest(ctx context.Context, call call, key string, waitLeft time.Duration) (*http.Request, error) {
	body := call.rawBody
	if call.body != nil {
		encoded, err := json.Marshal(call.body(waitLeft))
		if err != nil {
			return nil, err
		}
		body = encoded
	}
	request, err := http.NewRequestWithContext(ctx, call.method, c.url+call.path(waitLeft), bytes.NewReader(body))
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
		// With GetBody and that header, net/http would retry by itself, and ask for the whole wait again.
		request.GetBody = nil
	}
	if c.login != nil {
		password, _ := c.login.Password()
		request.SetBasicAuth(c.login.Username(), password)
	}
	return request, nil
}
