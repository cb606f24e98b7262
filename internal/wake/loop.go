package wake

import (
	"context"
	"time"
)

// Next says what Loop does after a look.
type Next struct {
	done     bool
	deadline time.Time
}

// Done ends the loop.
func Done() Next { return Next{done: true} }

// Wait has the loop look again after the next wake-up.
func Wait() Next { return Next{} }

// WaitUntil has the loop look again after the next wake-up, or at the deadline if that comes first.
func WaitUntil(deadline time.Time) Next { return Next{deadline: deadline} }

// Loop is the one wait loop. It calls look at once, and again as look asks, until look is done or fails, or ctx ends.
func (w *Waiter) Loop(ctx context.Context, look func() (Next, error)) error {
	for {
		next, err := look()
		if err != nil || next.done {
			return err
		}
		if err := w.wait(ctx, next.deadline); err != nil {
			return err
		}
	}
}

func (w *Waiter) wait(ctx context.Context, deadline time.Time) error {
	var expired <-chan time.Time
	if !deadline.IsZero() {
		timer := time.NewTimer(time.Until(deadline))
		defer timer.Stop()
		expired = timer.C
	}
	select {
	case <-w.woken:
	case <-expired:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Passed reports whether a deadline has come.
func Passed(deadline time.Time) bool { return !time.Now().Before(deadline) }
