package content

import (
	"context"
	"runtime"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// maxHold is how long a client that reads slowly can keep others from opening a large mail.
const maxHold = 10 * time.Second

// CloseAfter is Close for a caller that goes on to write the mail to the network until ctx ends. A large mail keeps
// its share until then, or for maxHold, so that the next one is not parsed beside it. The Mail can still be read.
func (m *Mail) CloseAfter(ctx context.Context) {
	if m.shared == nil || m.Size <= smallMail {
		m.Close()
		return
	}
	m.shared = nil
	releaseAfter(ctx, func() { m.loader.release(m.Summary) })
}

// Reserve takes a large mail's share of the budget for a caller that reads all its bytes itself. It is held as
// CloseAfter describes.
func (l *Loader) Reserve(ctx context.Context, m *message.Summary) error {
	if m.Size <= smallMail {
		return nil
	}
	budget, share := l.budgetFor(m)
	if err := budget.Acquire(ctx, share); err != nil {
		return err
	}
	if m.Size > hugeMail {
		runtime.GC()
	}
	releaseAfter(ctx, func() { budget.Release(share) })
	return nil
}

func releaseAfter(ctx context.Context, release func()) {
	ctx, cancel := context.WithTimeout(ctx, maxHold)
	context.AfterFunc(ctx, func() {
		cancel()
		release()
	})
}
