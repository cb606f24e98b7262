package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/catcher-mail/catcher/internal/message"
)

// ErrTooLarge means that a mail passed the size limit while it was being read.
var ErrTooLarge = errors.New("the mail is too large")

const (
	chunkSize      = 128 << 10
	chunksPerMail  = 1 << 16
	chunksInMemory = 16
)

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// Spool holds a mail between its arrival and its commit: the start in memory, and any more in a file.
type Spool struct {
	chunks  [][]byte
	file    *os.File
	size    int64
	bareLFs int64
}

// Spool reads a mail of at most limit bytes. The caller closes it.
func (s *Store) Spool(content io.Reader, limit int64) (*Spool, error) {
	spool := &Spool{}
	var last byte
	for {
		buffer := chunks.Get().(*[chunkSize]byte)
		n, err := fill(content, buffer[:min(chunkSize, limit+1-spool.size)])
		spool.size += int64(n)
		if n > 0 {
			spool.bareLFs += message.CountBareLFs(buffer[:n], last)
			last = buffer[n-1]
		}
		if len(spool.chunks) < chunksInMemory {
			spool.chunks = append(spool.chunks, buffer[:n])
		} else {
			if failed := spool.overflow(filepath.Dir(s.path), buffer[:n]); failed != nil {
				err = s.writer.noteFailure(failed, spool.size)
			}
			chunks.Put(buffer)
		}
		switch {
		case spool.size > limit:
			err = ErrTooLarge
		case err == io.EOF: //nolint:errorlint // only the reader's own clean end counts
			return spool, nil
		}
		if err != nil {
			spool.Close()
			return nil, fmt.Errorf("read the mail: %w", err)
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

func (s *Spool) overflow(folder string, chunk []byte) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp(folder, ".spool-"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // so that a crash leaves nothing; Windows refuses until Close
	}
	_, err = s.file.Write(chunk)
	return err
}

// Start gives enough of the mail to hold its header. It is valid until Close.
func (s *Spool) Start() []byte {
	if len(s.chunks) == 1 || endsHeader(s.chunks[0]) {
		return s.chunks[0]
	}
	return bytes.Join(s.chunks, nil)
}

func endsHeader(start []byte) bool {
	return bytes.Contains(start, []byte("\n\r\n")) || bytes.Contains(start, []byte("\n\n"))
}

// each gives the chunks in order.
func (s *Spool) each(use func(n int64, chunk []byte)) error {
	for n, chunk := range s.chunks {
		use(int64(n), chunk)
	}
	if s.file == nil {
		return nil
	}
	buffer := chunks.Get().(*[chunkSize]byte)
	defer chunks.Put(buffer)
	for n := int64(chunksInMemory); n*chunkSize < s.size; n++ {
		chunk := buffer[:min(chunkSize, s.size-n*chunkSize)]
		if _, err := s.file.ReadAt(chunk, (n-chunksInMemory)*chunkSize); err != nil {
			return err
		}
		use(n, chunk)
	}
	return nil
}

// Close gives back the memory and the file.
func (s *Spool) Close() {
	for _, chunk := range s.chunks {
		chunks.Put((*[chunkSize]byte)(chunk[:chunkSize]))
	}
	s.chunks = nil
	if s.file != nil {
		_ = s.file.Close() // its content is no longer needed
		_ = os.Remove(s.file.Name())
	}
}
