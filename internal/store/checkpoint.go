package store

import (
	"context"
)

// checkpointRequest asks the writer for a checkpoint between two of its transactions.
type checkpointRequest struct {
	mode string
	done chan error
}

// runCheckpoints copies the write-ahead log into the database beside the writer. Left to SQLite, the writer would do
// that itself, and every sender would wait for the copy and its two syncs.
func (s *Store) runCheckpoints(ctx context.Context) {
	for {
		select {
		case <-s.writer.logFull:
		case <-ctx.Done():
			return
		}
		// A failure leaves everything safe in the log, and SQLite's own checkpoint takes over at a greater length.
		_ = s.checkpoint("PASSIVE")
		select {
		case <-s.writer.logFull: // from before the log started again
		default:
		}
	}
}

// truncateLog copies the log into the database, and shrinks both files.
func (s *Store) truncateLog() error {
	if sizeOf(s.logFile) == 0 {
		return nil
	}
	return s.checkpoint("TRUNCATE")
}

func (s *Store) checkpoint(mode string) error {
	if !s.checkpointFits() {
		return fullProblem(ErrFull)
	}
	s.checkpointing.Lock()
	defer s.checkpointing.Unlock()
	_, _ = s.checkpointer.Exec(`PRAGMA wal_checkpoint(PASSIVE)`) // the writer's reports any failure
	_ = s.file.Sync()                                            // SQLite leaves this to the checkpoint that reaches the end of the log
	// The log starts again only once all of it is copied, so the writer does the little that came meanwhile.
	return s.checkpointInWriter(mode)
}

func (s *Store) checkpointInWriter(mode string) error {
	if mode == "TRUNCATE" {
		// TRUNCATE waits for readers, and all mail waits for the writer, so it must not meet a backup.
		if s.longRead.TryLock() {
			defer s.longRead.Unlock()
		} else {
			mode = "PASSIVE"
		}
	}
	request := checkpointRequest{mode: mode, done: make(chan error, 1)}
	select {
	case s.writer.checkpoints <- request:
		return <-request.done
	case <-s.writer.stopped:
		return ErrClosed
	}
}

func (w *writer) checkpoint(mode string) error {
	w.logBytes = 0
	return w.script(`PRAGMA wal_checkpoint(` + mode + `)`)
}

// noteLogGrowth estimates what a commit added to the log: its bytes, a page for each job and a few for them all.
func (w *writer) noteLogGrowth(batch []*job) {
	const pagesPerCommit = 4
	w.logBytes += pagesPerCommit * pageSize
	for _, j := range batch {
		w.logBytes += j.size + pageSize
	}
	if w.logBytes >= w.store.retention.logLimit() {
		signal(w.logFull)
	}
}
