package smtp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
)

const (
	maxUnknownCommands = 20  // since the last MAIL, before we close the connection
	maxName            = 255 // bytes kept of a HELO or user name
)

// readFromSender reads one line, and either queues it for go-smtp or answers it.
func (f *lineFilter) readFromSender() {
	if f.conn.startsWithTLSHandshake() {
		f.refuseUnexpectedTLS()
		return
	}
	cmd, err := f.conn.readCommand()
	switch {
	case err != nil:
		f.session.onReadError(err)
	case f.inAuthExchange:
		f.conn.transcript.client(hiddenCredentials)
		f.forward(strings.TrimSpace(cmd.line))
	default:
		f.handleCommand(cmd)
	}
}

func (f *lineFilter) handleCommand(cmd command) {
	f.verb = cmd.verb
	if cmd.bareLF {
		f.session.warnings.add("A command ended in a bare LF; SMTP lines end in CRLF.")
	}
	switch cmd.verb {
	case "EHLO", "HELO":
		f.onHello(cmd)
	case "STARTTLS":
		f.onStartTLS(cmd)
	case "AUTH":
		f.onAuth(cmd)
	case "MAIL":
		f.onMail(cmd)
	case "RCPT":
		f.onRcpt(cmd)
	case "DATA":
		f.onData(cmd)
	case "BDAT":
		f.onBdat(cmd)
	case "RSET", "QUIT":
		f.conn.transcript.client(cmd.line)
		f.session.resetBy(cmd.verb)
		f.forward(cmd.forGoSMTP())
	case "NOOP", "VRFY", "EXPN", "HELP":
		f.conn.transcript.client(cmd.line)
		f.forward(cmd.forGoSMTP())
	case "XCLIENT":
		// A proxy such as nginx needs a 250. The address and login that it claims are not used: anyone could send them.
		f.conn.transcript.client(cmd.verb)
		f.conn.writeReply(replyOK)
	default:
		f.onUnknown(cmd)
	}
}

func (f *lineFilter) onHello(cmd command) {
	f.session.resetBy(cmd.verb)
	f.conn.transcript.resumeOpening()
	f.conn.transcript.client(cmd.line)
	if cmd.arg == "" {
		f.session.warnings.add(cmd.verb + " came without a host name.")
	}
	f.greeted = true
	f.session.helo = printable(cmd.arg, maxName)
	f.session.opening.greeting = cmd.verb
	f.session.opening.authOffered = cmd.verb == "EHLO" && len(f.session.AuthMechanisms()) > 0
	// go-smtp requires a name, and repeats it in its reply.
	f.forward(cmd.verb + " " + cmp.Or(f.session.helo, "sender"))
}

// greetIfNeeded says HELO for a sender that skipped it, because go-smtp would refuse cmd otherwise.
func (f *lineFilter) greetIfNeeded(cmd command) {
	if f.greeted {
		return
	}
	f.greeted = true
	f.session.warnings.add(cmd.verb + " came before EHLO or HELO.")
	f.inject("HELO sender")
}

func (f *lineFilter) onAuth(cmd command) {
	f.session.opening.authTried = true
	if f.session.txn == nil {
		f.conn.transcript.resumeOpening()
	}
	f.conn.transcript.client(hideCredentials(cmd))
	if f.session.authenticated {
		f.session.warnings.add("AUTH came a second time.")
	}
	f.greetIfNeeded(cmd)
	switch {
	case cmd.arg == "":
		f.refuseAuth(replyNoMechanism)
	case f.session.txn != nil: // RFC 4954 section 4
		f.refuseAuth(replyAuthInMail)
	default:
		f.forward(cmd.forGoSMTP())
	}
}

func (f *lineFilter) refuseAuth(refusal *reply) {
	f.session.record(refusal.code, refusal.line(), message.Envelope{})
	f.conn.writeReply(refusal)
}

// hideCredentials returns an AUTH command as the transcript shows it.
func hideCredentials(cmd command) string {
	mechanism, initialResponse := cutWord(cmd.arg)
	switch {
	case !slices.Contains(allMechanisms, strings.ToUpper(mechanism)):
		return "AUTH " + hiddenCredentials // the mechanism may be missing, and this word be the password
	case initialResponse != "":
		return "AUTH " + mechanism + " " + hiddenCredentials
	}
	return cmd.line
}

// onAuthReply follows the AUTH exchange, in which go-smtp refuses some answers without calling the session.
func (f *lineFilter) onAuthReply(line string) {
	code, _ := strconv.Atoi(line[:3]) // go-smtp starts every line with its code
	f.inAuthExchange = code == 334
	if code >= 400 {
		f.session.record(code, line, message.Envelope{})
	}
}

func (f *lineFilter) onMail(cmd command) {
	f.session.opening.sentMail = true
	hadOpenMail := f.session.txn != nil
	f.session.resetBy(cmd.verb)
	f.unknownCommands = 0
	f.conn.transcript.beginTransaction()
	f.conn.transcript.client(cmd.line)
	f.greetIfNeeded(cmd)
	if hadOpenMail {
		f.session.warnings.add("MAIL came while another mail was open; send RSET first.")
		f.inject("RSET") // or go-smtp would keep the other mail's recipients
	}

	path := parsePath(mailSyntax, cmd.arg)
	if path.err != nil {
		refusal := cmp.Or(f.session.accessRefusal(), replyBadPath(path.err))
		f.session.refuseSender(refusal, path.address)
		f.conn.writeReply(refusal)
		return
	}
	f.session.commandWarnings = path.warnings
	f.forward(pathCommandForGoSMTP(cmd, path))
}

func (f *lineFilter) onRcpt(cmd command) {
	f.conn.transcript.client(cmd.line)
	path := parsePath(rcptSyntax, cmd.arg)

	var refusal *reply
	switch {
	case f.session.txn == nil:
		// Behind a refused MAIL, repeat that refusal: only now can it be recorded for a recipient.
		refusal = cmp.Or(f.session.lastRefusal, replyNeedMail)
	case path.err != nil:
		refusal = replyBadPath(path.err)
	default:
		f.session.commandWarnings = path.warnings
		f.forward(pathCommandForGoSMTP(cmd, path))
		return
	}
	if path.address == "" {
		f.session.refuse(refusal)
	} else {
		f.session.refuse(refusal, path.address)
	}
	f.conn.writeReply(refusal)
}

// onUnknown answers in place of go-smtp, which would close the connection at the fourth unknown command.
func (f *lineFilter) onUnknown(cmd command) {
	f.conn.transcript.client("[not a command]") // it may be a stray line of credentials or content
	f.unknownCommands++
	switch {
	case strings.Contains(cmd.arg, " HTTP/1."):
		// Any web page can make a browser post to this port, with commands in the request's body.
		f.session.refuseAndClose(replyNotHTTP)
	case f.unknownCommands >= maxUnknownCommands:
		f.session.refuseAndClose(replyTooManyUnknown)
	default:
		f.conn.writeReply(replyUnknown)
	}
}
