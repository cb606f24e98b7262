package smtp

import (
	"bufio"
	"bytes"
	"io"
)

// dotReader reads the content after DATA: it stops at CRLF.CRLF, and nowhere else, and undoes dot-stuffing
// (RFC 5321 section 4.5.2).
type dotReader struct {
	in   *bufio.Reader
	tail [2]byte // the last two bytes returned
	done bool
}

func newDotReader(in *bufio.Reader) *dotReader {
	return &dotReader{in: in, tail: [2]byte{'\r', '\n'}}
}

func (r *dotReader) Read(p []byte) (n int, err error) {
	for n < len(p) && !r.done {
		// Until the end has been read, at least its own three bytes are still to come.
		next, err := r.in.Peek(3)
		if err != nil {
			return n, noEOF(err)
		}
		if r.tail[1] == '\n' && next[0] == '.' {
			afterCRLF := r.tail[0] == '\r'
			if afterCRLF && string(next) == ".\r\n" {
				r.skip(len(next))
				r.done = true
				break
			}
			if isStuffing(afterCRLF, next[1]) {
				r.skip(1)
			}
		}
		n += r.copyToNextDot(p[n:])
	}
	if r.done {
		return n, io.EOF
	}
	return n, nil
}

// isStuffing reports whether the sender added a dot that starts a line, given the byte that follows it.
func isStuffing(afterCRLF bool, following byte) bool {
	if afterCRLF {
		return following != '\n'
	}
	// After a bare LF, Python's smtplib doubles a dot and curl does not. A single one cannot be stuffing.
	return following == '.'
}

// copyToNextDot moves buffered bytes to p, at least one, and stops before a line that starts with a dot.
func (r *dotReader) copyToNextDot(p []byte) int {
	run, _ := r.in.Peek(min(len(p), r.in.Buffered()))
	if i := bytes.Index(run, []byte("\n.")); i >= 0 {
		run = run[:i+1]
	}
	for _, b := range run[max(0, len(run)-2):] {
		r.tail = [2]byte{r.tail[1], b}
	}
	n := copy(p, run)
	r.skip(n)
	return n
}

// skip drops bytes that are known to be buffered.
func (r *dotReader) skip(n int) { _, _ = r.in.Discard(n) }
