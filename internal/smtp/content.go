package smtp

import (
	"errors"
	"io"
)

// maxDrain is how much refused content we discard in order to reply at its end. Beyond it we close the connection.
const maxDrain = 256 << 20

// content reads a mail's bytes as they arrive, by DATA or by BDAT.
type content struct {
	source     io.Reader
	chunks     *chunkReader // the source under BDAT; nil under DATA
	transcript *transcript
	size       int64 // bytes read so far
	err        error // the source's first error, io.EOF included
}

func newDataContent(conn *connection) *content {
	return &content{source: newDotReader(conn.buffer.in), transcript: &conn.transcript}
}

func newChunkedContent(conn *connection, first chunk) *content {
	chunks := &chunkReader{conn: conn, chunk: first}
	return &content{source: chunks, chunks: chunks, transcript: &conn.transcript}
}

func (c *content) Read(p []byte) (int, error) {
	if c.err != nil {
		return 0, c.err
	}
	n, err := c.source.Read(p)
	c.size += int64(n)
	c.err = err
	if err != nil && c.chunks == nil { // each BDAT chunk has its own line in the transcript
		c.transcript.content(c.size)
	}
	return n, err
}

// endMarker names what ends the content.
func (c *content) endMarker() string {
	if c.chunks != nil {
		return "the end of BDAT LAST"
	}
	return "CRLF.CRLF"
}

// drain discards what the sender will still send before it reads a reply, and reports whether that is all gone.
func (c *content) drain() bool {
	if c.chunks != nil {
		return drain(&c.chunks.chunk)
	}
	return drain(c)
}

// drain discards refused content, so that it is not run as commands, and reports whether it reached the end.
func drain(r io.Reader) bool {
	_, err := io.CopyN(io.Discard, r, maxDrain)
	return errors.Is(err, io.EOF)
}

// noEOF keeps the end of the connection from being taken for the end of a mail.
func noEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
