// Package wake lets a request sleep until a change that concerns it. A wake-up carries no data: the request reads the
// database again.
package wake

import (
	"sync"
	"sync/atomic"
)

// Besides these, every posting key of a mail is a topic.
const (
	TopicMail   = "mail"   // any mail came, or could now be claimed
	TopicEvents = "events" // an event was announced
)

// Hub knows who waits for which topic. The zero value is ready, and it is safe for concurrent use.
type Hub struct {
	mu      sync.Mutex
	waiters map[string]map[*Waiter]struct{}
	wakeUps atomic.Uint64
}

// Waiter is one request's interest in some topics.
type Waiter struct {
	hub    *Hub
	topics []string
	woken  chan struct{}
}

// Listen must come before the first look, so that a change between the look and the wait still wakes the waiter.
// The caller closes the waiter.
func (h *Hub) Listen(topics ...string) *Waiter {
	w := &Waiter{hub: h, topics: topics, woken: make(chan struct{}, 1)}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.waiters == nil {
		h.waiters = map[string]map[*Waiter]struct{}{}
	}
	for _, topic := range topics {
		if h.waiters[topic] == nil {
			h.waiters[topic] = map[*Waiter]struct{}{}
		}
		h.waiters[topic][w] = struct{}{}
	}
	return w
}

// Mark is a point in a hub's history.
type Mark uint64

// Mark returns the present point, for ListenSince.
func (h *Hub) Mark() Mark { return Mark(h.wakeUps.Load()) }

// ListenSince is Listen for a caller that had to read the database to learn its topics. If anyone was woken since the
// mark, the waiter may have missed that, so its first wait ends at once.
func (h *Hub) ListenSince(mark Mark, topics ...string) *Waiter {
	w := h.Listen(topics...)
	if h.Mark() != mark {
		w.wake()
	}
	return w
}

// Wake wakes all who listen to any of the topics.
func (h *Hub) Wake(topics ...string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.wakeUps.Add(1)
	for _, topic := range topics {
		for w := range h.waiters[topic] {
			w.wake()
		}
	}
}

func (w *Waiter) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

// Close stops listening.
func (w *Waiter) Close() {
	w.hub.mu.Lock()
	defer w.hub.mu.Unlock()
	for _, topic := range w.topics {
		delete(w.hub.waiters[topic], w)
		if len(w.hub.waiters[topic]) == 0 {
			delete(w.hub.waiters, topic)
		}
	}
}
