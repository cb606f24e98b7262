package handoff

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/wake"
)

const (
	defaultTTL   = 10 * time.Minute
	defaultQuiet = 5 * time.Second
)

// leaseTopic is woken when an address may have become free.
func leaseTopic(address string) string { return "lease:" + address }

// leaseRequest is one request in the queue for an address.
type leaseRequest struct {
	service  *Inboxes
	draft    store.Inbox
	waiter   *wake.Waiter
	deadline time.Time
	// quietSince is when the last look found the address in its quiet time, which does not count against the deadline.
	quietSince time.Time
}

// lease takes the draft's address. Those who ask for a held address get it in the order in which they asked.
func (s *Inboxes) lease(ctx context.Context, draft store.Inbox, wait time.Duration) (inbox store.Inbox, err error) {
	// Mail for the address wakes the queue too, since a late mail ends the quiet time sooner.
	waiter := s.deps.Hub.Listen(leaseTopic(draft.Address), message.RecipientKey(draft.Address))
	s.queues.join(draft.Address, waiter)
	defer func() {
		waiter.Close()
		s.queues.leave(draft.Address, waiter)
		s.deps.Hub.Wake(leaseTopic(draft.Address)) // the next in the queue may now be first
	}()

	request := &leaseRequest{service: s, draft: draft, waiter: waiter, deadline: time.Now().Add(wait)}
	err = waiter.Loop(ctx, func() (wake.Next, error) {
		inbox, err = request.try()
		if errors.Is(err, store.ErrLeased) {
			return request.waitFor(inbox, wait)
		}
		return wake.Done(), err
	})
	return inbox, err
}

// try returns store.ErrLeased, with the address's latest inbox, while the address cannot be had.
func (r *leaseRequest) try() (store.Inbox, error) {
	db := r.service.deps.DB
	if r.draft.Key != "" {
		// A repeated request does not queue behind others.
		earlier, err := db.Inboxes.ByKey(r.draft.Key)
		if !errors.Is(err, store.ErrNotFound) {
			return earlier, err
		}
	}
	if r.service.queues.isFirst(r.draft.Address, r.waiter) {
		r.draft.ID = db.NewSerial()
		return db.Inboxes.Add(r.draft)
	}
	latest, err := db.Inboxes.ByAddress(r.draft.Address)
	return latest, cmp.Or(store.IgnoreNotFound(err), store.ErrLeased)
}

// waitFor says when to try again, or refuses a request whose time is up. Nobody is woken when a lease expires or its
// quiet time ends, so the loop is given those times.
func (r *leaseRequest) waitFor(latest store.Inbox, wait time.Duration) (wake.Next, error) {
	now := time.Now()
	if !r.quietSince.IsZero() {
		r.deadline = r.deadline.Add(now.Sub(r.quietSince))
		r.quietSince = time.Time{}
	}
	switch {
	case latest.IsQuiet(now):
		r.quietSince = now
		return wake.WaitUntil(latest.OpensAt()), nil
	case latest.ID == 0 || !latest.IsLive(now):
		if r.service.queues.isFirst(r.draft.Address, r.waiter) {
			return wake.WaitUntil(now), nil // it has opened since the try
		}
		return wake.Wait(), nil // the first in the queue is about to take it, or to leave
	case wake.Passed(r.deadline):
		return wake.Done(), leasedProblem(latest, wait)
	case latest.IsLease() && latest.ExpiresAt.Before(r.deadline):
		return wake.WaitUntil(latest.ExpiresAt), nil
	}
	return wake.WaitUntil(r.deadline), nil
}

func leasedProblem(holder store.Inbox, waited time.Duration) error {
	who := "inbox " + holder.ID.String()
	if holder.Label != "" {
		who += " (" + holder.Label + ")"
	}
	if holder.IsLease() {
		who += " until " + message.Time{Time: holder.ExpiresAt}.String()
	}
	if waited == 0 {
		return problem.Conflict("inbox_leased",
			"%s is held by %s. Queue for it with waitMs, or release it with DELETE /v1/inboxes/{inbox}.", holder.Address, who)
	}
	return problem.Conflict("inbox_leased",
		"%s is still held by %s after %s in the queue. Allow a longer wait, or let fewer tests share this address.",
		holder.Address, who, phrase.Duration(waited))
}

// leaseQueues has, for each address, the requests that want it, oldest first.
type leaseQueues struct {
	mu     sync.Mutex
	queues map[string][]*wake.Waiter
}

func (q *leaseQueues) join(address string, w *wake.Waiter) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.queues == nil {
		q.queues = map[string][]*wake.Waiter{}
	}
	q.queues[address] = append(q.queues[address], w)
}

func (q *leaseQueues) leave(address string, w *wake.Waiter) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.queues[address] = slices.DeleteFunc(q.queues[address], func(other *wake.Waiter) bool { return other == w })
	if len(q.queues[address]) == 0 {
		delete(q.queues, address)
	}
}

func (q *leaseQueues) isFirst(address string, w *wake.Waiter) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.queues[address][0] == w
}
