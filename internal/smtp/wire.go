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

// wire buffers a connection both ways. Replies wait until we would block for input, so that a batch of pipelined
// commands (RFC 2920) or the lines of one reply cost one write.
type wire struct {
	stream net.Conn // the socket, or TLS over it
	in     *bufio.Reader
	out    *bufio.Writer
	err    error // the first failure to read, which is final
}

var wires = sync.Pool{New: func() any {
	return &wire{in: bufio.NewReaderSize(nil, maxLine), out: bufio.NewWriter(nil)}
}}

func newWire(stream net.Conn) *wire {
	w := wires.Get().(*wire)
	w.attach(stream)
	return w
}

// attach moves the wire to another stream and drops whatever it has buffered.
func (w *wire) attach(stream net.Conn) {
	w.stream, w.err = stream, nil
	w.in.Reset(w)
	w.out.Reset(stream)
}

// Read fills w.in, which is what everything else reads from.
func (w *wire) Read(p []byte) (n int, err error) {
	if w.err == nil {
		w.err = w.out.Flush()
	}
	if w.err == nil {
		n, w.err = w.stream.Read(p)
	}
	return n, w.err
}

// readLine returns the next whole line without its end, and whether that end was a bare LF.
func (w *wire) readLine() (line string, bareLF bool, err error) {
	raw, err := w.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		err = errLineTooLong
	}
	if err != nil {
		return "", false, err
	}
	return string(bytes.TrimRight(raw, "\r\n")), !bytes.HasSuffix(raw, []byte("\r\n")), nil
}

// writeLine queues a line. A failure to send it shows at the next read.
func (w *wire) writeLine(line string) {
	_, _ = w.out.WriteString(line)
	_, _ = w.out.WriteString("\r\n")
}

// flush sends the queued lines. A failure shows at the next read.
func (w *wire) flush() { _ = w.out.Flush() }

// release ends the wire's use.
func (w *wire) release() {
	w.attach(nil)
	wires.Put(w)
}
