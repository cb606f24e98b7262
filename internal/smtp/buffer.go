package smtp

import (
	"bufio"
	"bytes"
	"errors"
	"net"
	"sync"
)

// maxLine bounds a command. It leaves room for the 12,288 bytes that RFC 4954 section 4 allows an AUTH line.
const maxLine = 32 << 10

var errLineTooLong = errors.New("command line too long")

// buffer buffers a connection in both directions. Replies wait until we would block for input, so that a batch of
// pipelined commands (RFC 2920) or the lines of one reply cost one write.
type buffer struct {
	stream  net.Conn // the socket, or TLS over it
	in      *bufio.Reader
	out     *bufio.Writer
	readErr error // the first failure to read, which is final
}

var bufferPool = sync.Pool{New: func() any {
	return &buffer{in: bufio.NewReaderSize(nil, maxLine), out: bufio.NewWriter(nil)}
}}

func newBuffer(stream net.Conn) *buffer {
	b := bufferPool.Get().(*buffer)
	b.attach(stream)
	return b
}

// attach moves the buffer to another stream and drops its contents.
func (b *buffer) attach(stream net.Conn) {
	b.stream = stream
	b.readErr = nil
	b.in.Reset(b)
	b.out.Reset(stream)
}

// Read fills b.in, which is what everything else reads from.
func (b *buffer) Read(p []byte) (n int, err error) {
	if b.readErr == nil {
		b.readErr = b.out.Flush()
	}
	if b.readErr == nil {
		n, b.readErr = b.stream.Read(p)
	}
	return n, b.readErr
}

// readLine returns the next whole line without its end, and whether that end was a bare LF.
func (b *buffer) readLine() (line string, bareLF bool, err error) {
	raw, err := b.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		err = errLineTooLong
	}
	if err != nil {
		return "", false, err
	}
	bareLF = !bytes.HasSuffix(raw, []byte("\r\n"))
	return string(bytes.TrimRight(raw, "\r\n")), bareLF, nil
}

// writeLine queues a line. A failure to send it shows at the next read.
func (b *buffer) writeLine(line string) {
	_, _ = b.out.WriteString(line)
	_, _ = b.out.WriteString("\r\n")
}

// flush sends the queued lines. A failure shows at the next read.
func (b *buffer) flush() { _ = b.out.Flush() }

// release returns the buffer to the pool.
func (b *buffer) release() {
	b.attach(nil)
	bufferPool.Put(b)
}
