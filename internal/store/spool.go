package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"

	"github.com/catcher-mail/catcher/internal/message"
)

// ErrTooLarge means that a mail passed the size limit while it was being read.
var ErrTooLarge = errors.New("the mail is too large")

// A mail keeps its first chunks in memory, as long as all incoming mail together has few.
const (
	chunksInMemory    = 16
	allChunksInMemory = 192
)

var chunkBuffers = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// Spool holds a mail between its arrival and its commit: the start in memory, and any more in a file.
type Spool struct {
	store    *Store
	chunks   [][]byte
	file     *os.File
	size     int64
	bareLFs  int64
	lastByte byte
}

// Spool reads a mail of at most limit bytes. The caller closes it.
func (s *Store) Spool(content io.Reader, limit int64) (*Spool, error) {
	spool := &Spool{store: s}
	if err := s.fillSpool(spool, content, limit); err != nil {
		spool.Close()
		return nil, fmt.Errorf("read the mail: %w", err)
	}
	return spool, nil
}

func (s *Store) fillSpool(spool *Spool, content io.Reader, limit int64) error {
	for {
		buffer := chunkBuffers.Get().(*[chunkSize]byte)
		n, readErr := fill(content, buffer[:min(chunkSize, limit+1-spool.size)])
		writeErr := spool.add(buffer[:n])
		switch {
		case spool.size > limit:
			return ErrTooLarge
		case writeErr != nil:
			return explainFull(writeErr)
		case readErr == io.EOF: //nolint:errorlint // only the reader's own clean end counts
			return nil
		case readErr != nil:
			return readErr
		}
	}
}

// fill is io.ReadFull, but keeps a clean end apart from the io.ErrUnexpectedEOF of a mail that was cut off.
func fill(r io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var read int
		read, err = r.Read(buffer[n:])
		n += read
	}
	return n, err
}

// add takes over a chunk from chunkBuffers.
func (s *Spool) add(chunk []byte) error {
	s.size += int64(len(chunk))
	if len(chunk) > 0 {
		s.bareLFs += message.CountBareLFs(chunk, s.lastByte)
		s.lastByte = chunk[len(chunk)-1]
	}
	if s.file == nil && !s.fitsInMemory(chunk) {
		if err := s.createFile(); err != nil {
			recycle(chunk)
			return err
		}
	}
	if s.file == nil {
		s.chunks = append(s.chunks, chunk)
		s.store.spooledChunks.Add(1)
		return nil
	}
	defer recycle(chunk)
	_, err := s.file.Write(chunk)
	return err
}

func (s *Spool) fitsInMemory(chunk []byte) bool {
	if len(s.chunks) == 0 || len(chunk) == 0 {
		return true
	}
	return len(s.chunks) < chunksInMemory && s.store.spooledChunks.Load() < allChunksInMemory
}

// createFile leaves the mail in memory if idle connections have used up the file descriptors.
func (s *Spool) createFile() error {
	file, err := os.CreateTemp(s.store.folder, ".spool-")
	if errors.Is(err, syscall.EMFILE) {
		return nil
	}
	if err != nil {
		return err
	}
	s.file = file
	_ = os.Remove(file.Name()) // so that a crash leaves nothing; Windows refuses until Close
	return nil
}

func recycle(chunk []byte) { chunkBuffers.Put((*[chunkSize]byte)(chunk[:chunkSize])) }

// Start returns enough of the mail to hold its header. It is valid until Close.
func (s *Spool) Start() ([]byte, error) {
	if s.size <= chunkSize || hasBlankLine(s.chunks[0]) {
		return s.chunks[0], nil
	}
	var start []byte
	errEnough := errors.New("enough")
	err := s.eachChunk(func(_ int64, chunk []byte) error {
		start = append(start, chunk...)
		if len(start) >= message.MaxHeadBytes {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return start, err
}

func (s *Spool) eachChunk(use func(n int64, chunk []byte) error) error {
	for n, chunk := range s.chunks {
		if err := use(int64(n), chunk); err != nil {
			return err
		}
	}
	if s.file == nil {
		return nil
	}
	buffer := chunkBuffers.Get().(*[chunkSize]byte)
	defer chunkBuffers.Put(buffer)
	inMemory := int64(len(s.chunks))
	for n := inMemory; n*chunkSize < s.size; n++ {
		chunk := buffer[:min(chunkSize, s.size-n*chunkSize)]
		if _, err := s.file.ReadAt(chunk, (n-inMemory)*chunkSize); err != nil {
			return err
		}
		if err := use(n, chunk); err != nil {
			return err
		}
	}
	return nil
}

// Close releases the memory and the file.
func (s *Spool) Close() {
	for _, chunk := range s.chunks {
		recycle(chunk)
	}
	s.store.spooledChunks.Add(-int64(len(s.chunks)))
	s.chunks = nil
	if s.file != nil {
		_ = s.file.Close() // its content is no longer needed
		_ = os.Remove(s.file.Name())
	}
}
