package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// cancelWith cancels a tool call when the context that owner returns ends. The SDK cancels for an ended HTTP request
// only under the newest protocol version, and never for a stopping process.
func cancelWith(owner func(call context.Context) context.Context) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			ownerContext := owner(ctx)
			if err := ownerContext.Err(); err != nil {
				return nil, err
			}
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			stopWatching := context.AfterFunc(ownerContext, cancel)
			defer stopWatching()
			return next(ctx, method, request)
		}
	}
}

// earlyCancelLife is how long a cancellation waits for its call. They are two HTTP requests, so either may come first.
const earlyCancelLife = 10 * time.Second

type callKey struct{ session, requestID string }

// openCalls are the tool calls under way over HTTP. The TypeScript SDK cancels one with a notification, and leaves its
// request open, so the call would otherwise go on to claim a mail that nobody reads.
type openCalls struct {
	mu             sync.Mutex
	cancels        map[callKey]context.CancelFunc
	cancelledEarly map[callKey]bool
}

func newOpenCalls() *openCalls {
	return &openCalls{cancels: map[callKey]context.CancelFunc{}, cancelledEarly: map[callKey]bool{}}
}

func (c *openCalls) add(key callKey, cancel context.CancelFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cancels[key] = cancel
	if c.cancelledEarly[key] {
		cancel()
	}
}

func (c *openCalls) remove(key callKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.cancels, key)
}

func (c *openCalls) cancel(key callKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel, isOpen := c.cancels[key]; isOpen {
		cancel()
		return
	}
	c.cancelledEarly[key] = true
	time.AfterFunc(earlyCancelLife, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.cancelledEarly, key)
	})
}
