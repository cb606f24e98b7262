package smtp

import (
	"context"
	"crypto/tls"
	"errors"
	"os"
	"time"
)

// tlsHandshakeRecord is the first byte that a TLS client sends (RFC 8446 section 5.1).
const tlsHandshakeRecord = 22

// connection reads a sender's lines and writes our replies, with or without TLS, and keeps the transcript.
// It is used only on the goroutine that go-smtp starts for the sender.
type connection struct {
	ctx          context.Context // ends when the server stops
	stopWatching func() bool     // stops watching ctx
	security     Security
	remote       string
	socket       *socket
	buffer       *buffer // nil once closed
	transcript   transcript

	tlsInfo       string   // version and cipher; empty without TLS
	unreadCommand *command // the next result of readCommand, if not nil
	ended         bool     // no more lines are read or written
}

func newConnection(ctx context.Context, socket *socket, security Security) *connection {
	return &connection{
		ctx:          ctx,
		stopWatching: context.AfterFunc(ctx, socket.stop),
		security:     security,
		remote:       socket.RemoteAddr().String(),
		socket:       socket,
		buffer:       newBuffer(socket),
	}
}

func (c *connection) readCommand() (command, error) {
	if c.unreadCommand != nil {
		cmd := *c.unreadCommand
		c.unreadCommand = nil
		return cmd, nil
	}
	line, bareLF, err := c.buffer.readLine()
	cmd := parseCommand(line)
	cmd.bareLF = bareLF
	return cmd, err
}

// unread makes the next readCommand return cmd again.
func (c *connection) unread(cmd command) { c.unreadCommand = &cmd }

func (c *connection) hasUnreadCommand() bool { return c.unreadCommand != nil }

func (c *connection) writeReply(r *reply) { c.writeLine(r.line()) }

// writeLine sends one line of a reply, unless the connection has ended.
func (c *connection) writeLine(line string) {
	if c.ended {
		return
	}
	c.transcript.server(line)
	c.buffer.writeLine(line)
}

// pause sends the replies so far, then waits until delay has passed or the server stops. It returns false as soon as
// the sender disconnects, which can be seen only if none of its input is waiting to be read.
func (c *connection) pause(delay time.Duration) (connected bool) {
	if delay <= 0 {
		return true
	}
	until := time.Now().Add(delay)
	c.buffer.flush()

	restoreDeadline := c.socket.fixDeadline(until)
	_, err := c.buffer.in.Peek(1)
	restoreDeadline()
	if errors.Is(err, os.ErrDeadlineExceeded) {
		c.buffer.readErr = nil // the deadline was ours, so the connection is still good
	} else if err != nil {
		return false
	}

	select {
	case <-time.After(time.Until(until)):
	case <-c.ctx.Done():
	}
	return true
}

func (c *connection) serverStopping() bool { return c.ctx.Err() != nil }

func (c *connection) encrypted() bool { return c.tlsInfo != "" }

func (c *connection) needsStartTLS() bool {
	return c.security.Mode == RequireStartTLS && !c.encrypted()
}

func (c *connection) needsImplicitHandshake() bool {
	return c.security.Mode == ImplicitTLS && !c.encrypted() && !c.ended
}

// startsWithTLSHandshake waits for the connection's first byte and checks it. Later it always returns false.
func (c *connection) startsWithTLSHandshake() bool {
	if c.socket.receivedAny {
		return false
	}
	first, err := c.buffer.in.Peek(1)
	return err == nil && first[0] == tlsHandshakeRecord
}

// startTLS runs the handshake. It drops any commands that were sent before it (RFC 3207 section 4.2).
func (c *connection) startTLS() error {
	c.buffer.flush()
	stream := tls.Server(c.socket, c.security.TLS)
	if err := stream.Handshake(); err != nil {
		return err
	}
	c.buffer.attach(stream)
	state := stream.ConnectionState()
	c.tlsInfo = tls.VersionName(state.Version) + " " + tls.CipherSuiteName(state.CipherSuite)
	return nil
}

// end stops the conversation. go-smtp then reads io.EOF and closes the connection; its further replies are dropped.
func (c *connection) end() { c.ended = true }

// endAfterLinger is end for a sender that may still be writing.
func (c *connection) endAfterLinger() {
	c.buffer.flush()
	c.socket.linger()
	c.end()
}

// close sends the remaining replies and closes the socket. A second call does nothing.
func (c *connection) close() {
	if c.buffer == nil {
		return
	}
	c.end()
	c.stopWatching()
	c.buffer.flush()
	c.buffer.stream.Close()
	c.buffer.release()
	c.buffer = nil
}
