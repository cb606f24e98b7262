package store

import (
	"context"
	"errors"
)

// checkpoints copies the write-ahead log into the database beside the writer. Left to SQLite, the writer would do
// that itself, and every sender would wait for the copy and its two syncs.
func (s *Store) checkpoints(ctx context.Context) {
	for {
		select {
		case <-s.writer.logFull:
		case <-ctx.Done():
			return
		}
		// A failure leaves everything safe in the log, and SQLite's own checkpoint takes over at a greater length.
		_, _ = s.checkpointer.Exec(`PRAGMA wal_checkpoint(PASSIVE)`)
		_ = s.file.Sync() // SQLite leaves this to the checkpoint that reaches the end of the log
		// The log starts again only once all of it is copied, so the writer does the little that came meanwhile.
		_ = s.checkpoint("PASSIVE")
		select {
		case <-s.writer.logFull: // from before the log started again
		default:
		}
	}
}

// checkpoint has the writer run one, between two of its transactions.
func (s *Store) checkpoint(mode string) error {
	var failed error
	err := s.write(0, func(t *tx) error {
		t.onCommit(func() { failed, t.logged = t.script(`PRAGMA wal_checkpoint(`+mode+`)`), 0 })
		return nil
	})
	return errors.Join(err, failed)
}

// noteLogged estimates the growth of the log: a commit's bytes, a page for each job and a few for them all.
func (w *writer) noteLogged(batch []*job) {
	w.logged += 4 * pageSize
	for _, j := range batch {
		w.logged += j.size + pageSize
	}
	if w.logged >= w.store.retention.logBytes() {
		signal(w.logFull)
	}
}

func signal(waiting chan struct{}) {
	select {
	case waiting <- struct{}{}:
	default:
	}
}
