package smtp

import (
	"cmp"
	"strings"
)

const (
	maxUnknown = 20  // lines that are no command, before we hang up
	maxName    = 255 // bytes kept of a HELO or user name
)

// command is a line from the sender.
type command struct {
	line   string
	verb   string // in upper case
	arg    string
	bareLF bool
}

func parseCommand(line string) command {
	verb, arg := cutWord(strings.TrimSpace(line))
	return command{line: line, verb: strings.ToUpper(verb), arg: arg}
}

// cutWord splits s at its first run of blanks.
func cutWord(s string) (word, rest string) {
	if i := strings.IndexAny(s, " \t"); i >= 0 {
		return s[:i], strings.TrimLeft(s[i:], " \t")
	}
	return s, ""
}

func (c *conn) readCommand() (command, error) {
	if held := c.held; held != nil {
		c.held = nil
		return *held, nil
	}
	line, bareLF, err := c.wire.readLine()
	cmd := parseCommand(line)
	cmd.bareLF = bareLF
	return cmd, err
}

// handleLine reads a line from the sender, and answers it or hands it to go-smtp.
func (c *conn) handleLine() {
	if !c.socket.heard && c.turnAwayTLS() {
		return
	}
	cmd, err := c.readCommand()
	switch {
	case err != nil:
		c.lose(err)
	case c.secret:
		c.transcript.client(hidden)
		c.hand(strings.TrimSpace(cmd.line) + "\r\n")
	default:
		c.command = cmd
		c.dispatch(cmd)
	}
}

func (c *conn) dispatch(cmd command) {
	if cmd.bareLF {
		c.warnings.add("A command ended in a bare LF; SMTP lines end in CRLF.")
	}
	switch cmd.verb {
	case "EHLO", "HELO":
		c.onHello(cmd)
	case "STARTTLS":
		c.onStartTLS(cmd)
	case "AUTH":
		c.onAuth(cmd)
	case "MAIL":
		c.onMail(cmd)
	case "RCPT":
		c.onRcpt(cmd)
	case "DATA":
		c.onData(cmd)
	case "BDAT":
		c.onBdat(cmd)
	case "RSET", "QUIT":
		c.transcript.client(cmd.line)
		c.interrupt(cmd)
		c.hand(cmd.verb + "\r\n")
	case "NOOP", "VRFY", "EXPN", "HELP":
		c.transcript.client(cmd.line)
		c.hand(cmd.verb + "\r\n")
	default:
		c.onUnknown(cmd)
	}
}

func (c *conn) onHello(cmd command) {
	c.interrupt(cmd)
	c.transcript.resumeOpening()
	c.transcript.client(cmd.line)
	if cmd.arg == "" {
		c.warnings.add(cmd.verb + " came without a host name.")
	}
	c.greeted, c.session.Helo = true, printable(cmd.arg, maxName)
	c.hand(cmd.verb + " " + cmp.Or(c.session.Helo, "sender") + "\r\n")
}

// greetIfNeeded says HELO to go-smtp for a sender that has skipped it.
func (c *conn) greetIfNeeded(cmd command) {
	if !c.greeted {
		c.greeted = true
		c.warnings.add(cmd.verb + " came before EHLO or HELO.")
		c.handUnheard("HELO sender\r\n")
	}
}

func (c *conn) onUnknown(cmd command) {
	c.transcript.client("[not a command]") // it may be a stray line of credentials or content
	c.unknown++
	switch {
	case strings.Contains(cmd.arg, " HTTP/1."):
		// Any web page can make a browser post to this port, with commands in the request's body.
		c.hangUp(replyNotHTTP)
	case c.unknown >= maxUnknown:
		c.hangUp(replyTooManyUnknown)
	default:
		c.say(replyUnknown.line())
	}
}
