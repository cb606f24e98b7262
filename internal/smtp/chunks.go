package smtp

import (
	"errors"
	"io"
	"strconv"
	"strings"
)

var (
	errBadBdat     = errors.New("malformed BDAT command")
	errInterrupted = errors.New("another command came before BDAT LAST")
)

// chunk reads exactly the bytes that one BDAT command announces (RFC 3030).
type chunk struct {
	in   io.Reader
	left int64
	last bool
}

func (k *chunk) Read(p []byte) (int, error) {
	if k.left == 0 {
		return 0, io.EOF
	}
	n, err := k.in.Read(p[:min(int64(len(p)), k.left)])
	k.left -= int64(n)
	if k.left == 0 {
		return n, nil
	}
	return n, cutOff(err)
}

func (c *conn) openChunk(cmd command) (chunk, error) {
	c.transcript.client(cmd.line)
	number, marker := cutWord(cmd.arg)
	size, err := strconv.ParseUint(number, 10, 63)
	last := strings.EqualFold(marker, "LAST")
	if err != nil || marker != "" && !last {
		return chunk{}, errBadBdat
	}
	c.transcript.content(int64(size))
	return chunk{in: c.wire.in, left: int64(size), last: last}, nil
}

// onBdat handles a mail's first chunk. go-smtp is told DATA, because under BDAT it would deliver on a second goroutine
// and take a hang-up inside the last chunk for its end.
func (c *conn) onBdat(cmd command) {
	first, err := c.openChunk(cmd)
	switch {
	case err != nil:
		c.hangUp(replyBadBdat)
	case len(c.recipients()) > 0:
		chunks := &chunkReader{conn: c, chunk: first}
		c.txn.content = &content{source: chunks, chunks: chunks, end: "the end of BDAT LAST", transcript: &c.transcript}
		c.handUnheard("DATA\r\n")
	case drain(&first):
		c.refuseEarlyContent()
	default:
		c.hangUp(replyNeedRcpt)
	}
}

// chunkReader joins a mail's chunks, and answers each but the last.
type chunkReader struct {
	conn  *conn
	chunk chunk
}

func (r *chunkReader) Read(p []byte) (int, error) {
	for r.chunk.left == 0 && !r.chunk.last {
		r.conn.say("250 2.0.0 Chunk ok")
		if err := r.nextChunk(); err != nil {
			return 0, err
		}
	}
	return r.chunk.Read(p)
}

func (r *chunkReader) nextChunk() error {
	for c := r.conn; ; {
		cmd, err := c.readCommand()
		switch {
		case err != nil:
			return cutOff(err)
		case cmd.verb == "BDAT":
			r.chunk, err = c.openChunk(cmd)
			return err
		case cmd.verb == "NOOP":
			c.transcript.client(cmd.line)
			c.say("250 2.0.0 Ok")
		default:
			c.held = &cmd
			return errInterrupted
		}
	}
}
