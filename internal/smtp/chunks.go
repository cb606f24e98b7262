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

// openChunk parses a BDAT command and adds it to the transcript.
func openChunk(conn *connection, cmd command) (chunk, error) {
	conn.transcript.client(cmd.line)
	number, marker := cutWord(cmd.arg)
	size, err := strconv.ParseUint(number, 10, 63)
	if err != nil {
		return chunk{}, errBadBdat
	}
	last := strings.EqualFold(marker, "LAST")
	if marker != "" && !last {
		return chunk{}, errBadBdat
	}
	conn.transcript.content(int64(size))
	return chunk{in: conn.buffer.in, left: int64(size), last: last}, nil
}

func (c *chunk) Read(p []byte) (int, error) {
	if c.left == 0 {
		return 0, io.EOF
	}
	n, err := c.in.Read(p[:min(int64(len(p)), c.left)])
	c.left -= int64(n)
	if c.left == 0 {
		return n, nil
	}
	return n, noEOF(err)
}

// chunkReader joins a mail's chunks, and replies to each except the last.
type chunkReader struct {
	conn  *connection
	chunk chunk
}

func (r *chunkReader) Read(p []byte) (int, error) {
	for r.chunk.left == 0 && !r.chunk.last {
		r.conn.writeReply(replyChunkOK)
		if err := r.nextChunk(); err != nil {
			return 0, err
		}
	}
	return r.chunk.Read(p)
}

func (r *chunkReader) nextChunk() error {
	for {
		cmd, err := r.conn.readCommand()
		if err != nil {
			return noEOF(err)
		}
		switch cmd.verb {
		case "BDAT":
			r.chunk, err = openChunk(r.conn, cmd)
			return err
		case "NOOP":
			r.conn.transcript.client(cmd.line)
			r.conn.writeReply(replyOK)
		default:
			r.conn.unread(cmd)
			return errInterrupted
		}
	}
}
