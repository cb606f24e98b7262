package inboxtest

import (
	"context"
	"sync"
)

// WaitingContext tells a test that a call has begun to block, which is when it first asks for Done.
type WaitingContext struct {
	context.Context
	Waiting chan struct{}
	once    sync.Once
}

// NoticeWaiting wraps a context.
func NoticeWaiting(ctx context.Context) *WaitingContext {
	return &WaitingContext{Context: ctx, Waiting: make(chan struct{})}
}

// Done implements context.Context.
func (c *WaitingContext) Done() <-chan struct{} {
	c.once.Do(func() { close(c.Waiting) })
	return c.Context.Done()
}
