package store

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/catcher-mail/catcher/internal/problem"
)

// sharedMemoryFolder is writable in a container whose root file system is not.
const sharedMemoryFolder = "/dev/shm"

var errRemoved = problem.New(http.StatusServiceUnavailable, "database_removed",
	"The database's files were removed or replaced while catcher was running, so new mail would be lost. Restart catcher.")

// lockFile makes sure that the file exists, can be written, and is ours alone.
func (s *Store) lockFile(path string) error {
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
	s.folder = filepath.Dir(path)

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

// openTemporary opens a database whose files have no names, so that they go with the process however that ends.
// SQLite's own :memory: is one database per connection, or makes readers wait for the writer.
func (s *Store) openTemporary() error {
	folder, err := os.MkdirTemp("", "catcher-")
	if err != nil {
		var fallbackErr error
		if folder, fallbackErr = os.MkdirTemp(sharedMemoryFolder, "catcher-"); fallbackErr != nil {
			return err
		}
	}
	s.onClose(func() error { return os.RemoveAll(folder) })
	if err := s.open(filepath.Join(folder, "catcher.db")); err != nil {
		return err
	}
	s.isTemporary = true
	s.folder = filepath.Dir(folder)
	_ = os.RemoveAll(folder) // Windows refuses until Close
	return nil
}

// checkNotRemoved returns an error if the next start would not find what is written now.
func (s *Store) checkNotRemoved() error {
	if s.isTemporary {
		return nil
	}
	for _, file := range []*os.File{s.file, s.logFile} {
		open, err := file.Stat()
		if err != nil {
			return err
		}
		named, err := os.Stat(file.Name())
		if errors.Is(err, os.ErrNotExist) || err == nil && !os.SameFile(open, named) {
			return errRemoved
		}
	}
	return nil
}

// File returns the database's path and its size on disk.
func (s *Store) File() (path string, size int64) { return s.path, sizeOf(s.file) + sizeOf(s.logFile) }

func sizeOf(file *os.File) int64 {
	info, err := file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}
