package smtp

import (
	"io"
	"net"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
)

// lineFilter is the net.Conn that go-smtp reads commands from and writes replies to. It passes on one line at a time,
// rewrites a line that go-smtp would refuse or alter, and answers a few commands itself (see handleCommand).
//
// go-smtp finishes its reply to one line before it reads the next, so every Write belongs to the current line.
type lineFilter struct {
	net.Conn // only for its addresses; all bytes go through conn
	conn     *connection
	session  *session

	queue   []inputLine // lines that go-smtp has yet to read
	current inputLine   // the line that go-smtp is reading or answering
	unread  string      // the part of current that did not fit into the last Read

	verb            string // of the sender's latest command
	greeted         bool   // go-smtp has had EHLO or HELO
	inAuthExchange  bool   // the sender's next line answers an AUTH challenge
	unknownCommands int    // since the last MAIL
}

// inputLine is one line for go-smtp, without its line end.
type inputLine struct {
	text         string
	discardReply bool // the sender did not send this line, and so expects no reply to it
}

// forward queues a line whose reply goes to the sender.
func (f *lineFilter) forward(text string) {
	f.queue = append(f.queue, inputLine{text: text})
}

// inject queues a command that the sender left out. Its reply must be a single line.
func (f *lineFilter) inject(text string) {
	f.queue = append(f.queue, inputLine{text: text, discardReply: true})
}

// Read returns go-smtp's next line. Any failure is io.EOF to go-smtp, because the sender has been told the cause.
func (f *lineFilter) Read(p []byte) (n int, err error) {
	defer f.recoverPanic()
	for f.unread == "" {
		switch {
		case f.conn.ended:
			return 0, io.EOF
		case len(f.queue) == 0:
			f.readFromSender()
		default:
			f.current = f.queue[0]
			f.queue = slices.Delete(f.queue, 0, 1)
			f.unread = f.current.text + "\r\n"
		}
	}
	n = copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

// Write takes one line of a reply from go-smtp.
func (f *lineFilter) Write(p []byte) (n int, err error) {
	defer f.recoverPanic()
	if f.conn.needsImplicitHandshake() {
		f.handshake() // this line is the greeting, which must be encrypted already
	}
	line := strings.TrimSuffix(string(p), "\r\n")
	switch {
	case f.current.discardReply:
		f.current.discardReply = false
	case f.conn.hasUnreadCommand():
		// A command came in place of the next BDAT chunk. Every chunk has had its reply, so none is due.
	case line == "250-STARTTLS" && f.conn.encrypted():
		// RFC 3207 section 4.2. go-smtp does not know that the connection has TLS.
	default:
		line = f.rewriteReply(line)
		if f.verb == "AUTH" {
			f.onAuthReply(line)
		}
		f.conn.writeLine(line)
	}
	return len(p), nil
}

// rewriteReply returns the line to send in place of go-smtp's.
func (f *lineFilter) rewriteReply(line string) string {
	// go-smtp's own texts repeat the address, which may be too long for a reply or not be ASCII.
	accepted := strings.HasPrefix(line, "250 ")
	switch {
	case accepted && f.verb == "MAIL":
		return "250 2.1.0 Sender ok"
	case accepted && f.verb == "RCPT":
		return "250 2.1.5 Recipient ok"
	case line == "454 4.7.0 Invalid base64 data": // RFC 4954 section 4 asks for 501
		return replyBadBase64.line()
	case line == "250 SIZE": // the last line of the reply to EHLO; see newGoSMTPServer
		return line + " " + strconv.FormatInt(f.session.server.maxSize, 10)
	}
	return line
}

// Close ends the connection. go-smtp may call it twice.
func (f *lineFilter) Close() error {
	defer f.recoverPanic()
	defer f.conn.close()
	// A transaction is still open here only after a panic.
	f.session.abort("catcher closed the connection after an internal error")
	return nil
}

// recoverPanic covers Read, Write and Close, which go-smtp calls outside its own recovery.
func (f *lineFilter) recoverPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	f.session.server.log.Error("SMTP connection panicked",
		"remote", f.conn.remote, "panic", cause, "stack", string(debug.Stack()))
	f.conn.end()
}
