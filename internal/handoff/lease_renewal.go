package handoff

import (
	"cmp"
	"errors"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/window"
)

// useInterval is how often the use of a generated address is written down, so that retention spares its inbox.
// With the longest wait it is well within store.InboxIdleTime.
const useInterval = 10 * time.Minute

// Use is for a request that acts on a filter's mail, and may wait for it. It renews a lease that the filter names, so
// that it outlasts the wait. The filter that it returns names the same inbox by ID. The caller calls done afterwards.
func (s *Inboxes) Use(f match.Filter, wait time.Duration) (pinned match.Filter, done func(), err error) {
	if f.Inbox == "" {
		return f, func() {}, nil
	}
	inbox, err := s.deps.Windows.LiveInbox(f.Inbox)
	if err != nil {
		return f, nil, err
	}
	f.Inbox = inbox.ID.String()
	done, err = s.holdFor(inbox, wait)
	return f, done, err
}

// UseUntilDone is Use for a request with no end, such as a feed. It renews the lease each time that it is half used up.
func (s *Inboxes) UseUntilDone(f match.Filter) (pinned match.Filter, done func(), err error) {
	pinned, done, err = s.Use(f, 0)
	if err != nil || pinned.Inbox == "" {
		return pinned, done, err
	}
	inbox, err := s.deps.Windows.LiveInbox(pinned.Inbox)
	if err != nil {
		return pinned, done, err
	}
	stop := make(chan struct{})
	var renewing sync.WaitGroup
	renewing.Go(func() { s.renewUntil(stop, inbox) })
	return pinned, func() {
		close(stop)
		renewing.Wait()
	}, nil
}

func (s *Inboxes) renewUntil(stop <-chan struct{}, inbox store.Inbox) {
	for {
		select {
		case <-stop:
			return
		case <-time.After(cmp.Or(inbox.TTL/2, useInterval)):
		}
		if s.extend(inbox.ID, 0) != nil {
			s.wakeFor(inbox) // the feed then finds that the lease has ended
			return
		}
	}
}

// holdFor renews a lease so that it outlasts a wait, even across a restart. done gives back the time that was not needed.
func (s *Inboxes) holdFor(inbox store.Inbox, wait time.Duration) (done func(), err error) {
	if !inbox.IsLease() && time.Since(inbox.UsedAt) < useInterval {
		return func() {}, nil
	}
	if !inbox.IsLease() || wait == 0 {
		return func() {}, s.extend(inbox.ID, 0)
	}
	s.holders.add(inbox.ID, 1)
	if err := s.extend(inbox.ID, wait); err != nil {
		s.holders.add(inbox.ID, -1)
		return nil, err
	}
	return func() {
		s.holders.add(inbox.ID, -1)
		s.trimLease(inbox)
	}, nil
}

func (s *Inboxes) extend(id store.Serial, wait time.Duration) error {
	_, err := s.deps.DB.Inboxes.Change(id, func(inbox *store.Inbox, _ int64) error {
		if err := window.RequireLive(*inbox); err != nil {
			return err
		}
		extendLease(inbox, wait)
		return nil
	})
	if errors.Is(err, store.ErrFull) {
		return nil // mail can still be read, for as long as the lease has left
	}
	return window.UnknownInbox(id.String(), err)
}

func extendLease(inbox *store.Inbox, wait time.Duration) {
	until := message.Now().Add(wait + inbox.TTL)
	if inbox.IsLease() && until.After(inbox.ExpiresAt) {
		inbox.ExpiresAt = until
	}
}

// trimLease sets a lease back to one TTL from now, unless another request still waits on it.
func (s *Inboxes) trimLease(inbox store.Inbox) {
	// If this fails, the lease has ended already or merely lasts longer than it had to.
	_, _ = s.deps.DB.Inboxes.Change(inbox.ID, func(inbox *store.Inbox, _ int64) error {
		if err := window.RequireLive(*inbox); err != nil {
			return err
		}
		if !s.holders.any(inbox.ID) {
			inbox.ExpiresAt = message.Now().Add(inbox.TTL)
		}
		return nil
	})
	s.deps.Hub.Wake(leaseTopic(inbox.Address))
}

// leaseHolders counts the requests that are waiting on each lease.
type leaseHolders struct {
	mu     sync.Mutex
	counts map[store.Serial]int
}

func (h *leaseHolders) add(id store.Serial, n int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.counts == nil {
		h.counts = map[store.Serial]int{}
	}
	h.counts[id] += n
	if h.counts[id] == 0 {
		delete(h.counts, id)
	}
}

func (h *leaseHolders) any(id store.Serial) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.counts[id] > 0
}
