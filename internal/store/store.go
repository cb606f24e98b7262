// Package store keeps everything in one SQLite file. All SQL is here. It parses no mail and calls nothing above it.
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
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the database/sql driver
)

// ErrNotFound means that what was asked for was never stored, or has been deleted.
var ErrNotFound = errors.New("not found")

// Memory is the path of a database that is thrown away on Close.
const Memory = ":memory:"

const pageSize = 4096

// Store is an open database, with one field for each kind of record. It is safe for concurrent use, and a write has
// been committed when its method returns.
type Store struct {
	Messages   Messages
	Contents   Contents
	Index      Index
	Folders    Folders
	Inboxes    Inboxes
	Receipts   Receipts
	Runs       Runs
	Attempts   Attempts
	Tombstones Tombstones
	Releases   Releases
	Settings   Settings
	Backups    Backups

	path      string
	file      *os.File
	id        string // tells this database's cursors and IDs from another's
	retention Retention
	log       *slog.Logger

	readers      *readers
	checkpointer *sql.DB
	writer       *writer
	state        atomic.Pointer[state] // as of the last commit
	lastSerial   atomic.Int64
	longRead     sync.Mutex // held by a backup, and by a checkpoint that would wait for one

	committed chan struct{}
	dropped   droppedMail
	cleanup   []func() error
}

// Open opens or creates the database at path, and migrates it.
func Open(path string, retention Retention, log *slog.Logger) (*Store, error) {
	s := &Store{retention: retention, log: log, committed: make(chan struct{}, 1)}
	s.dropped.ready = make(chan struct{}, 1)
	s.Messages = Messages{s}
	s.Contents = Contents{s}
	s.Index = Index{s}
	s.Folders = Folders{s}
	s.Inboxes = Inboxes{s}
	s.Receipts = Receipts{s}
	s.Runs = Runs{s}
	s.Attempts = Attempts{s}
	s.Tombstones = Tombstones{s}
	s.Releases = Releases{s}
	s.Settings = Settings{s}
	s.Backups = Backups{s}
	if err := s.open(path); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the database %s: %w", path, err), s.Close())
	}

	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.writer.run(ctx) })
	running.Go(func() { s.runCheckpoints(ctx) })
	s.onClose(func() error {
		stop()
		running.Wait()
		return nil
	})
	return s, nil
}

func (s *Store) open(path string) (err error) {
	if err := s.lockFile(path); err != nil {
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

// lockFile makes sure that the file exists, can be written, and is ours alone.
func (s *Store) lockFile(path string) error {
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
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return errors.New("another catcher is using it, so stop that one")
	}
	s.onClose(lock.Unlock)
	if s.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return err
	}
	s.onClose(s.file.Close) // after SQLite's own: closing any descriptor drops the process's locks on the file
	return nil
}

func (s *Store) dataSource(pragmas ...string) string {
	// A container may have no writable folder for SQLite's temporary files.
	settings := url.Values{"_pragma": append(pragmas, "busy_timeout(5000)", "temp_store(2)")}
	location := url.URL{Path: filepath.ToSlash(s.path)}
	return "file:" + location.EscapedPath() + "?" + settings.Encode()
}

func (s *Store) connect(pragmas ...string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", s.dataSource(pragmas...))
	if err != nil {
		return nil, err
	}
	s.onClose(db.Close)
	return db, nil
}

func (s *Store) onClose(step func() error) { s.cleanup = append(s.cleanup, step) }

// Close finishes the commit under way and releases the file.
func (s *Store) Close() (err error) {
	for _, step := range slices.Backward(s.cleanup) {
		err = errors.Join(err, step())
	}
	s.cleanup = nil
	return err
}

// Head is the last sequence number used. Everything up to it can be read.
func (s *Store) Head() int64 { return s.state.Load().head }

// Committed receives a value when there has been a commit since the last one. It is for a single reader.
func (s *Store) Committed() <-chan struct{} { return s.committed }

// Traffic is the number of mails, and of their bytes, that were added or deleted since the start.
func (s *Store) Traffic() (mails, bytes int64) {
	now := s.state.Load()
	return now.trafficMails, now.trafficBytes
}

// File returns the database's path and its size on disk.
func (s *Store) File() (path string, size int64) {
	for _, name := range []string{s.path, s.path + "-wal"} {
		if info, err := os.Stat(name); err == nil {
			size += info.Size()
		}
	}
	return s.path, size
}

// signal leaves a value in a channel of capacity one, unless one is there already.
func signal(channel chan struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}
