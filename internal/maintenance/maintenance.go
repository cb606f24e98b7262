// Package maintenance does the work that can wait: indexing, dropping old mail, and shrinking the database.
package maintenance

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
)

const (
	// The worker pauses after a commit, and does nothing more if mail is still pouring in: that is, if more than
	// busyBytes came during the pause, each mail counting bytesPerMail on top of its size.
	pause        = 100 * time.Millisecond
	bytesPerMail = 32 << 10
	busyBytes    = 40 * bytesPerMail

	pauseAfterError = 3 * time.Second

	// indexStep is less than a search indexes at once, because new mail waits for the step's commit.
	indexStep = 256
)

// Worker maintains one database.
type Worker struct {
	db    *store.Store
	index *search.Index
	mails *mail.Service
	log   *slog.Logger
}

// New makes a worker, which does nothing until Run.
func New(db *store.Store, index *search.Index, mails *mail.Service, log *slog.Logger) *Worker {
	return &Worker{db: db, index: index, mails: mails, log: log}
}

// Run works until ctx ends.
func (w *Worker) Run(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { w.maintainAfterCommits(ctx) })
	running.Go(func() { w.dropOverdueMail(ctx) })
	running.Go(func() { w.announceDroppedMail(ctx) })
	running.Wait()
}

func (w *Worker) maintainAfterCommits(ctx context.Context) {
	for due := true; ; {
		if !due && !receive(ctx, w.db.Committed()) {
			return
		}
		before := w.traffic()
		if !receive(ctx, time.After(pause)) {
			return
		}
		// Work that is left because of new mail is not forgotten: that mail's commit starts another round.
		due = false
		isBusy := func() bool {
			if w.index.IsBacklogBeingRead() {
				due = true // a search commits nothing
			}
			return due || w.traffic()-before > busyBytes
		}
		if err := w.Maintain(ctx, isBusy); err != nil {
			w.logFailure(ctx, "database maintenance failed", err)
			receive(ctx, time.After(pauseAfterError))
		}
	}
}

func (w *Worker) traffic() int64 {
	mails, bytes := w.db.Traffic()
	return mails*bytesPerMail + bytes
}

// Maintain sweeps the index, updates, samples and merges it, and shrinks the file, in short steps, until it is done or isBusy.
func (w *Worker) Maintain(ctx context.Context, isBusy func() bool) error {
	head := w.db.Head()
	updateIndex := func() (more bool, err error) {
		upTo := min(head, store.IndexBlock(w.db.Index.Head()+indexStep).UpTo)
		return upTo < head, w.index.Update(ctx, upTo)
	}
	updateSample := func() (more bool, err error) { return false, w.index.UpdateSample() }
	// Shrinking comes even if the index could not be written, since it may make the room for that.
	var failures []error
	for _, step := range []func() (bool, error){w.db.Index.Sweep, updateIndex, updateSample, w.db.Index.Merge, w.db.Compact} {
		failures = append(failures, repeat(ctx, step, isBusy))
	}
	return errors.Join(failures...)
}

// dropOverdueMail has a goroutine of its own, so that a long spell of indexing cannot hold it up.
func (w *Worker) dropOverdueMail(ctx context.Context) {
	maxAge := w.db.Retention().MaxAge
	interval := min(max(maxAge/10, pause), time.Minute)
	neverBusy := func() bool { return false }
	for {
		if err := repeat(ctx, w.db.DropOverdue, neverBusy); err != nil {
			w.logFailure(ctx, "cannot drop old mail", err)
		}
		// The other limits need only this first round, since each commit enforces them.
		if maxAge == 0 || !receive(ctx, time.After(interval)) {
			return
		}
	}
}

func (w *Worker) announceDroppedMail(ctx context.Context) {
	for {
		ids, err := w.db.NextDropped(ctx)
		if err != nil {
			return
		}
		w.mails.AnnounceDeleted(ids)
	}
}

// logFailure leaves out a full disk, which is logged for each mail that it refuses.
func (w *Worker) logFailure(ctx context.Context, message string, err error) {
	if !errors.Is(err, store.ErrFull) && ctx.Err() == nil {
		w.log.Error(message, "error", err)
	}
}

// repeat calls step for as long as it has more to do.
func repeat(ctx context.Context, step func() (more bool, err error), isBusy func() bool) error {
	for !isBusy() && ctx.Err() == nil {
		more, err := step()
		if err != nil || !more {
			return err
		}
	}
	return nil
}

// receive waits for a value, and reports false if ctx ends first.
func receive[T any](ctx context.Context, channel <-chan T) bool {
	select {
	case <-channel:
		return true
	case <-ctx.Done():
		return false
	}
}
