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
	"time"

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

	path        string
	folder      string // where temporary files go
	isTemporary bool
	file        *os.File
	logFile     *os.File
	id          string // tells this database's cursors and IDs from another's
	retention   Retention
	log         *slog.Logger

	readers       *readers
	checkpointer  *sql.DB
	writer        *writer
	cache         cache
	state         atomic.Pointer[state] // as of the last commit
	lastSerial    atomic.Int64
	spooledChunks atomic.Int64 // in memory
	longRead      sync.Mutex   // held by a backup, and by a checkpoint that would wait for one

	hasVacuumed   atomic.Bool  // since Compact last shrank the files
	freeBytes     func() int64 // of the disk; tests replace it
	checkpointing sync.Mutex   // SQLite runs one checkpoint at a time, and gives up on another
	makingRoom    sync.Mutex   // guards hasReserve
	hasReserve    bool
	lastFull      atomic.Pointer[time.Time]

	committed chan struct{}
	dropped   droppedMail
	cleanup   []func() error
}

// Open opens or creates the database at path, and migrates it.
func Open(path string, retention Retention, log *slog.Logger) (*Store, error) {
	s := &Store{retention: retention, log: log, committed: make(chan struct{}, 1)}
	s.freeBytes = func() int64 { return freeBytes(s.folder) }
	s.cache.inboxes = newRecentInboxes()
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
	var err error
	if path == Memory {
		err = s.openTemporary()
	} else {
		err = s.open(path)
	}
	if err != nil {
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
	s.dropReserve() // starting may need its room; Compact writes it again
	if s.writer, err = openWriter(s); err != nil {
		return err
	}
	pool, err := s.connect("query_only(1)", "cache_size(-2000)")
	if err != nil {
		return err
	}
	s.readers = &readers{pool: pool}
	if s.checkpointer, err = s.connect("synchronous(NORMAL)"); err != nil {
		return err
	}
	readerCount := min(2*runtime.GOMAXPROCS(0), 8)
	if err := errors.Join(openConnections(pool, readerCount), openConnections(s.checkpointer, 1)); err != nil {
		return err
	}
	if s.logFile, err = os.Open(s.path + "-wal"); err != nil {
		return err
	}
	s.onClose(s.logFile.Close)
	return nil
}

// openConnections opens all of a pool's connections now. Later there may be no file descriptor left, or no file name.
func openConnections(pool *sql.DB, count int) error {
	pool.SetMaxOpenConns(count)
	pool.SetMaxIdleConns(count)
	for range count {
		conn, err := pool.Conn(context.Background())
		if err != nil {
			return err
		}
		defer conn.Close() // returns it to the pool, once all are open
		// The first read opens the log.
		if _, err := conn.ExecContext(context.Background(), `PRAGMA schema_version`); err != nil {
			return err
		}
	}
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

// signal leaves a value in a channel of capacity one, unless one is there already.
func signal(channel chan struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}
