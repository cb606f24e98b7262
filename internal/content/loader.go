// Package content loads stored mail. It parses a body once for all who want it at that time, within a byte budget.
package content

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/catcher-mail/catcher/internal/body"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// The budgets bound the bytes of mail that are open at once, since what is made from a mail is several times its size.
// Small mail has its own, so that it never queues behind a large one.
const (
	smallMail   = 2 << 20
	smallBudget = 8 << 20
	largeBudget = 48 << 20
)

// hugeMail is the size from which garbage is collected between steps. Go's memory limit does not make a large
// allocation wait for the collector, so the last step's copies of the mail would still be there.
const hugeMail = 16 << 20

// Loader is safe for concurrent use.
type Loader struct {
	db    *store.Store
	small *semaphore.Weighted
	large *semaphore.Weighted

	mu   sync.Mutex
	open map[int64]*sharedBody // by seq
}

// sharedBody is one mail's parse, with its share of a budget. The last user to release it gives the share back.
type sharedBody struct {
	users  int // guarded by Loader.mu
	isHuge bool

	// working is a lock that a context can interrupt. It is held to parse the mail, fold its text or test it, since
	// each of those makes copies of it.
	working    *semaphore.Weighted
	body       *body.Body
	searchText string
}

// NewLoader makes a loader with nothing open.
func NewLoader(db *store.Store) *Loader {
	return &Loader{
		db:    db,
		small: semaphore.NewWeighted(smallBudget),
		large: semaphore.NewWeighted(largeBudget),
		open:  map[int64]*sharedBody{},
	}
}

// budgetFor returns the budget that a mail is charged to, and its share. A mail larger than all of it is opened alone.
func (l *Loader) budgetFor(m *message.Summary) (budget *semaphore.Weighted, share int64) {
	if m.Size <= smallMail {
		return l.small, m.Size
	}
	return l.large, min(m.Size, largeBudget)
}

// acquire returns a mail's body, and waits for room in the budget if nobody has it open. The caller releases it.
func (l *Loader) acquire(ctx context.Context, m *message.Summary) (*sharedBody, error) {
	l.mu.Lock()
	shared := l.open[m.Seq]
	if shared == nil {
		shared = &sharedBody{isHuge: m.Size > hugeMail, working: semaphore.NewWeighted(1)}
		l.open[m.Seq] = shared
	}
	shared.users++
	l.mu.Unlock()

	if err := shared.work(ctx, func() error { return l.parseOnce(ctx, m, shared) }); err != nil {
		l.release(m)
		return nil, err
	}
	return shared, nil
}

// work runs do while nobody else works on the mail.
func (s *sharedBody) work(ctx context.Context, do func() error) error {
	if err := s.working.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.working.Release(1)
	defer s.collectGarbage()
	return do()
}

func (s *sharedBody) collectGarbage() {
	if s.isHuge {
		runtime.GC()
	}
}

func (l *Loader) parseOnce(ctx context.Context, m *message.Summary, shared *sharedBody) error {
	if shared.body != nil {
		return nil
	}
	budget, share := l.budgetFor(m)
	if err := budget.Acquire(ctx, share); err != nil {
		return err
	}
	shared.collectGarbage()
	var err error
	if shared.body, err = l.parse(m); err != nil {
		budget.Release(share)
	}
	return err
}

// parse turns a panic into an error, so that one mail cannot use up the budget for good.
func (l *Loader) parse(m *message.Summary) (parsed *body.Body, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("parse message %s: %w: %v", m.ID, ErrUnreadable, cause)
		}
	}()
	raw, err := l.db.Contents.Raw(m)
	if err != nil {
		return nil, err
	}
	return body.Parse(raw), nil
}

func (l *Loader) release(m *message.Summary) {
	l.mu.Lock()
	defer l.mu.Unlock()
	shared := l.open[m.Seq]
	shared.users--
	if shared.users > 0 {
		return
	}
	delete(l.open, m.Seq)
	if shared.body != nil {
		budget, share := l.budgetFor(m)
		budget.Release(share)
	}
}
