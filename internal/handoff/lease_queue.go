package handoff

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/wake"
)

const defaultTTL = 10 * time.Minute

// leaseTopic is woken when an address may have become free.
func leaseTopic(address string) string { return "lease:" + address }

// lease takes the draft's address. Those who ask for a held address get it in the order in which they asked.
func (s *Inboxes) lease(ctx context.Context, draft store.Inbox, wait time.Duration) (inbox store.Inbox, err error) {
	deadline := time.Now().Add(wait)
	waiter := s.deps.Hub.Listen(leaseTopic(draft.Address))
	s.queues.join(draft.Address, waiter)
	defer func() {
		waiter.Close()
		s.queues.leave(draft.Address, waiter)
		s.deps.Hub.Wake(leaseTopic(draft.Address)) // the next in the queue may now be first
	}()

	err = waiter.Loop(ctx, func() (wake.Next, error) {
		inbox, err = s.tryLease(draft, s.queues.isFirst(draft.Address, waiter))
		if !errors.Is(err, store.ErrLeased) {
			return wake.Done(), err
		}
		if wake.Passed(deadline) {
			return wake.Done(), s.leasedProblem(draft.Address)
		}
		// Nobody is woken when a lease expires.
		if holder := inbox; holder.IsLease() && holder.ExpiresAt.Before(deadline) {
			return wake.WaitUntil(holder.ExpiresAt), nil
		}
		return wake.WaitUntil(deadline), nil
	})
	return inbox, err
}

// tryLease returns store.ErrLeased while the address cannot be had, with its holder if it got as far as asking.
func (s *Inboxes) tryLease(draft store.Inbox, isFirst bool) (store.Inbox, error) {
	if draft.Key != "" {
		// A repeated request does not queue behind others.
		earlier, err := s.deps.DB.Inboxes.ByKey(draft.Key)
		if !errors.Is(err, store.ErrNotFound) {
			return earlier, err
		}
	}
	if !isFirst {
		return store.Inbox{}, store.ErrLeased
	}
	draft.ID = s.deps.DB.NewSerial()
	return s.deps.DB.Inboxes.Add(draft)
}

func (s *Inboxes) leasedProblem(address string) error {
	holder := "another inbox"
	inbox, err := s.deps.DB.Inboxes.ByAddress(address)
	if err == nil && inbox.IsLive(time.Now()) {
		holder = "inbox " + inbox.ID.String()
		if inbox.Label != "" {
			holder += " (" + inbox.Label + ")"
		}
		if inbox.IsLease() {
			holder += " until " + message.Time{Time: inbox.ExpiresAt}.String()
		}
	}
	return problem.Conflict("inbox_leased",
		"%s is held by %s. Queue for it with waitMs, or release it with DELETE /v1/inboxes/{inbox}.", address, holder)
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
