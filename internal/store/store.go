// Package store keeps everything in one SQLite file. All SQL is here.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/semaphore"
	_ "modernc.org/sqlite" // the driver
)

// ErrNotFound means that what was asked for was never stored, or has been deleted.
var ErrNotFound = errors.New("not found")

// Memory is the path of a database that is thrown away on Close.
const Memory = ":memory:"

// Store is an open database. Its methods are safe for concurrent use, and a write has been committed when it returns.
type Store struct {
	path      string
	file      *os.File
	id        string // tells this database's cursors and IDs from another's
	retention Retention
	log       *slog.Logger

	readers      *readers
	checkpointer *sql.DB
	writer       *writer
	state        atomic.Pointer[state] // as of the last commit
	lastID       atomic.Int64

	parsing     *semaphore.Weighted // bytes of large mail being read
	index       indexer
	nextToParse sync.Mutex
	onDrop      atomic.Pointer[func(ids []string)]

	changed chan struct{} // tells the upkeep goroutine of a commit
	cleanup []func() error
}

// Open opens or creates the database at path, and migrates it.
func Open(path string, retention Retention, log *slog.Logger) (*Store, error) {
	s := &Store{
		retention: retention, log: log, parsing: semaphore.NewWeighted(parseBudget),
		index: indexer{turn: make(chan struct{}, 1)}, changed: make(chan struct{}, 1),
	}
	if err := s.open(path); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the database %s: %w", path, err), s.Close())
	}
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.writer.run(ctx) })
	running.Go(func() { s.upkeep(ctx) })
	running.Go(func() { s.expire(ctx) })
	running.Go(func() { s.checkpoints(ctx) })
	s.onClose(func() error { stop(); running.Wait(); return nil })
	return s, nil
}

func (s *Store) open(path string) (err error) {
	if err := s.claimFile(path); err != nil {
		return err
	}
	if s.writer, err = openWriter(s); err != nil {
		return err
	}
	pool, err := s.connect("query_only(1)", "cache_size(-1000)")
	if err != nil {
		return err
	}
	connections := min(2*runtime.GOMAXPROCS(0), 8)
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	s.readers = &readers{pool: pool}
	s.checkpointer, err = s.connect("synchronous(NORMAL)")
	return err
}

// claimFile makes sure that the file exists, can be written, and is ours alone.
func (s *Store) claimFile(path string) error {
	if path == Memory {
		// SQLite's own :memory: is one database per connection, or makes readers wait for the writer.
		folder, err := os.MkdirTemp("", "catcher-")
		if err != nil {
			return err
		}
		s.onClose(func() error { return os.RemoveAll(folder) })
		path = filepath.Join(folder, "catcher.db")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	s.path = path

	lock := flock.New(path + "-lock")
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return errors.New("another catcher is using it, so stop that one")
	}
	s.onClose(lock.Unlock)
	if s.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600); err == nil {
		s.onClose(s.file.Close) // after SQLite's own: closing any descriptor drops the process's locks on the file
	}
	return err
}

func (s *Store) connect(pragmas ...string) (*sql.DB, error) {
	// A container may have no writable folder for SQLite's temporary files.
	settings := url.Values{"_pragma": append(pragmas, "busy_timeout(5000)", "temp_store(2)")}
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(s.path)}).EscapedPath()+"?"+settings.Encode())
	if err == nil {
		s.onClose(db.Close)
	}
	return db, err
}

func (s *Store) onClose(step func() error) { s.cleanup = append(s.cleanup, step) }

// Close finishes the commit under way and releases the file.
func (s *Store) Close() (err error) {
	for i := len(s.cleanup) - 1; i >= 0; i-- {
		err = errors.Join(err, s.cleanup[i]())
	}
	s.cleanup = nil
	return err
}

// Head is the last place used in the order of commits. Everything up to it can be read.
func (s *Store) Head() int64 { return s.state.Load().head }

// Counts gives the number of stored mails, and of unread ones, at no cost.
func (s *Store) Counts() (stored, unread int64) {
	now := s.state.Load()
	return now.stored(), now.stored() - now.read
}

// File gives the database's path and its size on disk.
func (s *Store) File() (path string, size int64) {
	for _, name := range []string{s.path, s.path + "-wal"} {
		if info, err := os.Stat(name); err == nil {
			size += info.Size()
		}
	}
	return s.path, size
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func moment(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}
