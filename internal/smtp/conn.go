package smtp

import (
	"context"
	"io"
	"net"
	"runtime/debug"
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
)

// conn is one sender's connection. To go-smtp it is both the net.Conn (this file) and the session. All of it runs on
// the one goroutine that go-smtp starts for the connection.
type conn struct {
	net.Conn // for its addresses; bytes go through wire
	server   *Server
	security Security
	ctx      context.Context // ends when the server stops
	unwatch  func() bool
	socket   socket
	wire     *wire // nil once closed

	// The exchange with go-smtp.
	handed  string // input that it has yet to read
	muted   int    // how many of its next replies the sender must not get
	command command
	held    *command // read between BDAT chunks, and yet to be handled
	secret  bool     // the next line answers an AUTH challenge
	ended   bool     // nothing more will be read

	// What we know of the sender.
	session       message.Session
	greeted       bool
	authenticated bool
	unknown       int      // lines since the last MAIL that were no command
	warnings      warnings // those that hold for each of its mails
	transcript    transcript
	path          path         // of the MAIL or RCPT in hand
	txn           *transaction // nil between transactions
	refusal       *reply       // the latest since MAIL, to repeat to the commands pipelined behind it
}

func newConn(ctx context.Context, server *Server, security Security, raw net.Conn) *conn {
	c := &conn{Conn: raw, server: server, security: security, ctx: ctx}
	c.session = message.Session{Via: "smtp", Remote: raw.RemoteAddr().String()}
	c.socket = socket{Conn: raw, timeout: server.opts.IdleTimeout, onFirstIn: server.box.SenderConnected}
	c.wire = newWire(&c.socket)
	c.unwatch = context.AfterFunc(ctx, c.socket.stop)
	return c
}

// Read gives go-smtp its next command. Every end is an EOF to it, since we have already told the sender why.
func (c *conn) Read(p []byte) (n int, err error) {
	defer c.survivePanic()
	for c.handed == "" {
		if c.ended {
			return 0, io.EOF
		}
		c.handleLine()
	}
	n = copy(p, c.handed)
	c.handed = c.handed[n:]
	return n, nil
}

// Write takes one line of a reply from go-smtp.
func (c *conn) Write(p []byte) (n int, err error) {
	defer c.survivePanic()
	if c.security.Mode == ImplicitTLS && !c.encrypted() && !c.ended {
		c.handshake() // this line is the greeting
	}
	if c.muted > 0 {
		c.muted-- // only EHLO has a reply of several lines, and it is never muted
		return len(p), nil
	}
	line := strings.TrimSuffix(string(p), "\r\n")
	if line == "250-STARTTLS" && c.encrypted() {
		return len(p), nil // RFC 3207 section 4.2
	}
	if c.command.verb == "AUTH" {
		c.watchAuthReply(line)
	}
	c.say(line)
	return len(p), nil
}

// Close ends the connection. go-smtp may call it twice.
func (c *conn) Close() error {
	if c.wire == nil {
		return nil
	}
	defer c.survivePanic()
	defer c.disconnect()
	c.abandon("catcher closed the connection after an internal error") // any other end has done this already
	return nil
}

func (c *conn) disconnect() {
	c.unwatch()
	c.wire.flush()
	c.wire.stream.Close()
	c.wire.release()
	c.wire, c.ended = nil, true
}

// survivePanic covers the calls that go-smtp makes outside its own recovery.
func (c *conn) survivePanic() {
	if cause := recover(); cause != nil {
		c.server.log.Error("SMTP connection panicked", "remote", c.session.Remote, "panic", cause, "stack", string(debug.Stack()))
		c.handed, c.ended = "", true
	}
}

// say sends the sender one line of a reply.
func (c *conn) say(line string) {
	if !c.ended {
		c.transcript.server(line)
		c.wire.writeLine(line)
	}
}

// hand queues input for go-smtp.
func (c *conn) hand(input string) { c.handed += input }

// handUnheard queues a command for go-smtp whose reply is not for the sender.
func (c *conn) handUnheard(input string) {
	c.hand(input)
	c.muted++
}

// sayInstead replaces the reply that go-smtp is about to give.
func (c *conn) sayInstead(line string) {
	c.say(line)
	c.muted++
}
