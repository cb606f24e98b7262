package inbox

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/store"
)

const defaultTTL = 10 * time.Minute

// leases knows who is waiting: for an address, and on a lease that they hold.
type leases struct {
	mu      sync.Mutex
	queues  map[string][]*waiter
	holders map[store.Serial]int
}

// lease takes the draft's address. Those who ask for a held address get it in the order in which they asked.
func (in *Inbox) lease(ctx context.Context, draft store.Inbox, wait time.Duration) (store.Inbox, error) {
	deadline := time.Now().Add(wait)
	me := in.signals.listen(topicLease(draft.Address))
	defer me.close()
	defer in.signals.wake(topicLease(draft.Address))
	defer in.leases.join(draft.Address, me)()

	for {
		if draft.Key != "" {
			if box, err := in.store.InboxByKey(draft.Key); !errors.Is(err, store.ErrNotFound) {
				return box, err
			}
		}
		retry := deadline
		if in.leases.isFirst(draft.Address, me) {
			draft.ID = in.store.NewSerial()
			box, err := in.store.AddInbox(draft)
			if !errors.Is(err, store.ErrLeased) {
				return box, err
			}
			if box.IsLease() && box.ExpiresAt.Before(retry) {
				retry = box.ExpiresAt
			}
		}
		if !time.Now().Before(deadline) {
			return store.Inbox{}, in.leased(draft.Address)
		}
		if err := me.wait(ctx, retry); err != nil {
			return store.Inbox{}, err
		}
	}
}

func (in *Inbox) leased(address string) error {
	holder := "another inbox"
	if box, err := in.store.InboxAt(address); err == nil && box.Live(time.Now()) {
		holder = "inbox " + box.ID.String()
		if box.Label != "" {
			holder += " (" + box.Label + ")"
		}
		if box.IsLease() {
			holder += " until " + message.Time{Time: box.ExpiresAt}.String()
		}
	}
	return refusal.New(http.StatusConflict, "inbox_leased",
		"%s is held by %s. Queue for it with waitMs, or release it with DELETE /v1/inboxes/{inbox}.", address, holder)
}

func (l *leases) join(address string, w *waiter) (leave func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queues == nil {
		l.queues = map[string][]*waiter{}
	}
	l.queues[address] = append(l.queues[address], w)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.queues[address] = slices.DeleteFunc(l.queues[address], func(other *waiter) bool { return other == w }); len(l.queues[address]) == 0 {
			delete(l.queues, address)
		}
	}
}

func (l *leases) isFirst(address string, w *waiter) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.queues[address][0] == w
}

func (l *leases) addHolders(id store.Serial, n int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.holders == nil {
		l.holders = map[store.Serial]int{}
	}
	if l.holders[id] += n; l.holders[id] == 0 {
		delete(l.holders, id)
	}
	return l.holders[id]
}

// hold renews a lease so that it outlasts a wait, even across a restart. unhold gives back the time that was not needed.
func (in *Inbox) hold(box store.Inbox, wait time.Duration) (unhold func(), err error) {
	unhold = func() {}
	if !box.IsLease() {
		return unhold, nil
	}
	if wait > 0 {
		in.leases.addHolders(box.ID, 1)
		unhold = func() { in.unhold(box) }
	}
	_, err = in.store.ChangeInbox(box.ID, func(box *store.Inbox, _ int64) error {
		err := checkLive(*box)
		extend(box, wait)
		return err
	})
	if errors.Is(err, store.ErrFull) {
		err = nil // mail can still be read, for as long as the lease has left
	} else if err != nil {
		unhold()
	}
	return unhold, unknownInbox(box.ID.String(), err)
}

// keep is hold for a wait with no end. It renews a lease that is half used up, and says when to call it again.
func (in *Inbox) keep(box *store.Inbox) (again time.Time, err error) {
	if box == nil || !box.IsLease() {
		return time.Time{}, nil
	}
	if again = box.ExpiresAt.Add(-box.TTL / 2); time.Now().Before(again) {
		return again, nil
	}
	_, err = in.hold(*box, 0)
	return time.Now().Add(box.TTL / 2), err
}

func (in *Inbox) unhold(box store.Inbox) {
	in.leases.addHolders(box.ID, -1)
	// If this fails, the lease has ended already or merely lasts longer than it had to.
	_, _ = in.store.ChangeInbox(box.ID, func(box *store.Inbox, _ int64) error {
		err := checkLive(*box)
		if in.leases.addHolders(box.ID, 0) == 0 {
			box.ExpiresAt = message.Now().Add(box.TTL)
		}
		return err
	})
	in.signals.wake(topicLease(box.Address))
}

func extend(box *store.Inbox, wait time.Duration) {
	if until := message.Now().Add(wait + box.TTL); box.IsLease() && until.After(box.ExpiresAt) {
		box.ExpiresAt = until
	}
}
