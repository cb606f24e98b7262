package inbox

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Besides these, every key of a mail (match.Keys) is a topic.
const (
	topicMail    = "mail"    // any mail came, or became free
	topicChanges = "changes" // anything else happened
)

func topicLease(address string) string { return "lease:" + address }
func topicKey(key string) string       { return "key:" + key }

// signals wakes the waiters that a commit can concern. It carries no data: they read again from the database.
type signals struct {
	mu      sync.Mutex
	waiters map[string][]*waiter
}

type waiter struct {
	signals *signals
	topics  []string
	woken   chan struct{}
}

// listen must come before the first look, so that a commit between the look and the wait still wakes the waiter.
func (s *signals) listen(topics ...string) *waiter {
	w := &waiter{signals: s, topics: topics, woken: make(chan struct{}, 1)}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiters == nil {
		s.waiters = map[string][]*waiter{}
	}
	for _, topic := range topics {
		s.waiters[topic] = append(s.waiters[topic], w)
	}
	return w
}

func (s *signals) wake(topics ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, topic := range topics {
		for _, w := range s.waiters[topic] {
			select {
			case w.woken <- struct{}{}:
			default:
			}
		}
	}
}

// wait returns when the waiter is woken or the deadline, if there is one, has come.
func (w *waiter) wait(ctx context.Context, deadline time.Time) error {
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

func (w *waiter) close() {
	s := w.signals
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, topic := range w.topics {
		s.waiters[topic] = slices.DeleteFunc(s.waiters[topic], func(other *waiter) bool { return other == w })
		if len(s.waiters[topic]) == 0 {
			delete(s.waiters, topic)
		}
	}
}
