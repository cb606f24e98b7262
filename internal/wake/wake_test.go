package wake

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// looks runs a loop for a minute, and returns when each look was.
func looks(t *testing.T, w *Waiter) (at []time.Duration) {
	defer w.Close()
	start := time.Now()
	deadline := start.Add(time.Minute)
	err := w.Loop(t.Context(), func() (Next, error) {
		at = append(at, time.Since(start))
		if Passed(deadline) {
			return Done(), nil
		}
		return WaitUntil(deadline), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestALoopLooksAtOnceOnItsTopicAndAtItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hub Hub
		time.AfterFunc(time.Second, func() { hub.Wake("other") })
		time.AfterFunc(2*time.Second, func() { hub.Wake("other", "mine") })
		if got := looks(t, hub.Listen("mine")); !slices.Equal(got, []time.Duration{0, 2 * time.Second, time.Minute}) {
			t.Errorf("looked at %v", got)
		}
		if len(hub.waiters) != 0 {
			t.Errorf("left %v", hub.waiters)
		}
	})
}

func TestAWakeUpBetweenTheMarkAndListeningIsNotMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hub Hub
		mark := hub.Mark()
		hub.Wake("mine")
		if got := looks(t, hub.ListenSince(mark, "mine")); !slices.Equal(got, []time.Duration{0, 0, time.Minute}) {
			t.Errorf("after a wake-up, looked at %v", got)
		}
		if got := looks(t, hub.ListenSince(hub.Mark(), "mine")); !slices.Equal(got, []time.Duration{0, time.Minute}) {
			t.Errorf("after none, looked at %v", got)
		}
	})
}

func TestALoopEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var hub Hub
	err := hub.Listen().Loop(ctx, func() (Next, error) {
		cancel()
		return Wait(), nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
