package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// ErrClosed is the answer to a write during or after Close.
var ErrClosed = errors.New("the database is closed")

// writer owns the one connection that writes. It commits whatever jobs have queued up in one transaction.
type writer struct {
	store         *Store
	conn          *sql.Conn
	statements    map[string]*sql.Stmt
	jobs          chan *job
	lastBatchJobs int
	checkpoints   chan checkpointRequest
	stopped       chan struct{}
	logBytes      int64 // an estimate of the write-ahead log's length
	logFull       chan struct{}
	room          int64 // the free bytes of the disk, less what has been taken since measuredAt
	removed       error // set once the files have been removed
	measuredAt    time.Time
	hasFailed     atomic.Bool // the database has refused a write since Health last tried one
}

type job struct {
	// run may be called again after a rollback, so it changes nothing except through t and its own results.
	run  func(t *tx) error
	size int64
	err  error
	done chan struct{}
}

func openWriter(s *Store) (*writer, error) {
	// A commit may hold 10 MB of changed pages. Beyond that they spill into the log early, and are written twice.
	db, err := s.connect("cache_size(-4000)", "cache_spill(2560)")
	if err != nil {
		return nil, err
	}
	conn, err := db.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	w := &writer{
		store:       s,
		conn:        conn,
		statements:  map[string]*sql.Stmt{},
		jobs:        make(chan *job, batchJobs),
		checkpoints: make(chan checkpointRequest),
		stopped:     make(chan struct{}),
		logFull:     make(chan struct{}, 1),
	}
	s.onClose(w.close)
	version, err := checkFile(w)
	if err != nil {
		return nil, err
	}
	if version == 0 {
		// This takes effect only before the switch to WAL. It writes, which a later start on a full disk could not.
		if err := w.script(`PRAGMA auto_vacuum = INCREMENTAL`); err != nil {
			return nil, err
		}
	}
	// With WAL and NORMAL a commit survives the death of the process; only a power cut can lose the last ones.
	logLimit := s.retention.logLimit()
	err = w.script(fmt.Sprintf(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
		PRAGMA wal_autocheckpoint = %d; PRAGMA journal_size_limit = %d`, 4*logLimit/pageSize, 2*logLimit))
	if err != nil {
		return nil, err
	}
	if err := w.migrate(version); err != nil {
		return nil, err
	}
	if err := w.setHook(s.cache.beforeChange); err != nil {
		return nil, err
	}
	return w, s.loadState(w)
}

func (w *writer) close() (err error) {
	for _, stmt := range w.statements {
		err = errors.Join(err, stmt.Close())
	}
	return errors.Join(err, w.conn.Close())
}

func (w *writer) script(script string) error {
	_, err := w.conn.ExecContext(context.Background(), script)
	return err
}

func (w *writer) prepare(query string) (*sql.Stmt, error) {
	if stmt, ok := w.statements[query]; ok {
		return stmt, nil
	}
	stmt, err := w.conn.PrepareContext(context.Background(), query)
	if err != nil {
		return nil, err
	}
	w.statements[query] = stmt
	return stmt, nil
}

// submit queues a job and waits for its commit.
func (s *Store) submit(size int64, run func(t *tx) error) error {
	j := &job{run: run, size: size, done: make(chan struct{})}
	select {
	case s.writer.jobs <- j:
	case <-s.writer.stopped:
		return ErrClosed
	}
	select {
	case <-j.done:
		return j.err
	case <-s.writer.stopped:
	}
	select {
	case <-j.done: // it was in the last batch
		return j.err
	default:
		return ErrClosed
	}
}

func (w *writer) run(ctx context.Context) {
	defer close(w.stopped)
	for {
		select {
		case j := <-w.jobs:
			w.runBatch(w.gather(j))
		case request := <-w.checkpoints:
			request.done <- w.checkpoint(request.mode)
		case <-ctx.Done():
			return
		}
	}
}

func (w *writer) runBatch(batch []*job) {
	if err := w.commit(batch); err != nil {
		w.commitEach(batch, err)
	}
	for _, j := range batch {
		close(j.done)
	}
	w.noteLogGrowth(batch)
	signal(w.store.committed)
}

// commitEach gives every job of a failed batch a transaction of its own, so that the one at fault fails alone.
func (w *writer) commitEach(batch []*job, err error) {
	for _, j := range batch {
		if len(batch) > 1 {
			err = w.commit([]*job{j})
		}
		if err != nil {
			j.err = w.noteFailure(err)
		}
	}
}

func (w *writer) commit(batch []*job) error {
	before := w.store.state.Load()
	t := &tx{writer: w, state: *before}
	if err := t.run(batch, before); err != nil {
		_ = w.script(`ROLLBACK`) // after some errors SQLite has rolled back already
		w.store.cache.clear()
		return err
	}
	after := t.state
	w.store.state.Store(&after)
	w.store.dropped.add(t.droppedIDs)
	return nil
}
