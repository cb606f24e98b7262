package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
)

// ErrClosed is the answer to a write during or after Close.
var ErrClosed = errors.New("the database is closed")

// A batch is capped so that one commit does not keep the next waiting long.
const (
	batchBytes = 4 << 20
	batchJobs  = 512
)

// writer owns the one connection that writes. It commits whatever jobs have queued up in one transaction.
type writer struct {
	store      *Store
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	jobs       chan *job
	stopped    chan struct{}
	logged     int64 // roughly the bytes in the write-ahead log
	logFull    chan struct{}
	failure    atomic.Pointer[failure] // set while writes fail
	written    atomic.Int64            // bytes of mail so far, and a share for each job: a measure of how busy we are
}

type job struct {
	// run may be called again after a rollback, so it changes nothing but through t and its own results.
	run  func(t *tx) error
	size int64
	err  error
	done chan struct{}
}

func openWriter(s *Store) (*writer, error) {
	db, err := s.connect("cache_size(-4000)")
	if err != nil {
		return nil, err
	}
	conn, err := db.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	w := &writer{
		store: s, conn: conn, statements: map[string]*sql.Stmt{},
		jobs: make(chan *job, batchJobs), stopped: make(chan struct{}), logFull: make(chan struct{}, 1),
	}
	s.onClose(w.close)
	version, err := checkFile(w)
	if err != nil {
		return nil, err
	}
	// With WAL and NORMAL a commit survives the death of the process; only a power cut can lose the last ones.
	// auto_vacuum takes effect only before the switch to WAL.
	err = w.script(fmt.Sprintf(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
		PRAGMA wal_autocheckpoint = %d; PRAGMA journal_size_limit = %d`, 4*s.retention.logBytes()/pageSize, 2*s.retention.logBytes()))
	if err != nil {
		return nil, err
	}
	if err := w.migrate(version); err != nil {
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

func (w *writer) prepare(query string) (stmt *sql.Stmt, err error) {
	if stmt = w.statements[query]; stmt == nil {
		if stmt, err = w.conn.PrepareContext(context.Background(), query); err == nil {
			w.statements[query] = stmt
		}
	}
	return stmt, err
}

// write runs a job in the next transaction and waits for the commit. size is roughly the bytes that it writes.
func (s *Store) write(size int64, run func(t *tx) error) error {
	j := &job{run: run, size: size, done: make(chan struct{})}
	select {
	case s.writer.jobs <- j:
	case <-s.writer.stopped:
		return ErrClosed
	}
	select {
	case <-j.done:
	case <-s.writer.stopped:
		select {
		case <-j.done:
		default:
			return ErrClosed
		}
	}
	return j.err
}

func (w *writer) run(ctx context.Context) {
	defer close(w.stopped)
	var batch []*job
	for {
		select {
		case j := <-w.jobs:
			batch = w.gather(append(batch[:0], j))
		case <-ctx.Done():
			return
		}
		if err := w.commit(batch); err != nil {
			w.commitEach(batch, err)
		}
		for _, j := range batch {
			close(j.done)
		}
		w.noteLogged(batch)
		clear(batch)
		signal(w.store.changed)
	}
}

// gather adds the jobs that are waiting, without waiting for more.
func (w *writer) gather(batch []*job) []*job {
	// Go runs a woken goroutine next, ahead of others that are about to queue jobs of their own.
	runtime.Gosched()
	for size := batch[0].size; size < batchBytes && len(batch) < batchJobs && len(w.jobs) > 0; {
		j := <-w.jobs
		batch, size = append(batch, j), size+j.size
	}
	return batch
}

// commitEach gives every job of a failed batch a transaction of its own, so that the one at fault fails alone.
func (w *writer) commitEach(batch []*job, err error) {
	for _, j := range batch {
		if len(batch) > 1 {
			err = w.commit([]*job{j})
		}
		if err != nil {
			j.err = w.noteFailure(err, j.size)
		}
	}
}

func (w *writer) commit(batch []*job) error {
	before := w.store.state.Load()
	t := &tx{writer: w, state: *before}
	t.exec(`BEGIN IMMEDIATE`)
	for i := 0; i < len(batch) && t.err == nil; i++ {
		batch[i].err = t.do(batch[i].run)
	}
	if t.head != before.head || t.indexed != before.indexed {
		t.fail(t.enforceRetention())
	}
	t.saveState(before)
	t.exec(`COMMIT`)
	if t.err != nil {
		_ = w.script(`ROLLBACK`) // after some errors SQLite has rolled back already
		return t.err
	}
	for _, update := range t.updates {
		update()
	}
	w.store.state.Store(&t.state)
	return nil
}

// tx is the transaction under way. Its first error sticks, and makes later statements do nothing.
type tx struct {
	*writer
	state
	err     error
	changes int64
	updates []func()
}

// do runs a job. An error from one that has changed nothing is its own answer; any other spoils the transaction.
func (t *tx) do(run func(*tx) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			t.fail(fmt.Errorf("panic in a write: %v", cause))
		}
	}()
	changes := t.changes
	if err = run(t); t.changes != changes || isDatabaseError(err) {
		t.fail(err)
	}
	return err
}

func (t *tx) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// exec runs a statement and gives the number of rows that it changed.
func (t *tx) exec(query string, args ...any) (changed int64) {
	if t.err != nil {
		return 0
	}
	stmt, err := t.prepare(query)
	if err == nil {
		var result sql.Result
		if result, err = stmt.Exec(args...); err == nil {
			changed, err = result.RowsAffected()
		}
	}
	t.fail(err)
	t.changes += changed
	return changed
}

// onCommit brings a cache up to date once the transaction has committed, before any of its jobs is answered.
func (t *tx) onCommit(update func()) { t.updates = append(t.updates, update) }
