package smtp

import (
	"fmt"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/message"
)

// portableRecipients is how many recipients every server must take (RFC 5321 section 4.5.3.1.8).
const portableRecipients = 100

// transaction is one mail on its way, from MAIL to the reply to its content.
type transaction struct {
	envelope message.Envelope
	transfer *inbox.Transfer
	warnings warnings
	size     int64    // as announced
	utf8     bool     // SMTPUTF8 was announced
	content  *content // nil before DATA or BDAT
}

// stage says how far the transaction has come, to finish a sentence on why it ended.
func (t *transaction) stage() string {
	if t.content == nil {
		return "before the mail's content"
	}
	return fmt.Sprintf("after %d bytes of content, before %s", t.content.size, t.content.end)
}

// check keeps what is wrong with a path that we accept.
func (t *transaction) check(p path) {
	t.warnings.add(p.warnings...)
	if !t.utf8 && !isASCII(p.address) {
		t.warnings.add(fmt.Sprintf("The address %q is not ASCII, but MAIL had no SMTPUTF8 parameter.", p.address))
	}
}

func (c *conn) recipients() []string {
	if c.txn == nil {
		return nil
	}
	return c.txn.envelope.To
}

func (c *conn) endTransaction() {
	if c.txn != nil {
		c.txn.transfer.End()
		c.txn = nil
		c.socket.setBusy(false)
	}
}

// onMail keeps the path for Mail. go-smtp gets a stand-in, as it would refuse or alter many that senders use.
func (c *conn) onMail(cmd command) {
	nested := c.txn != nil
	c.interrupt(cmd)
	c.unknown = 0
	c.transcript.beginTransaction()
	c.transcript.client(cmd.line)
	c.greetIfNeeded(cmd)
	if nested {
		c.warnings.add("MAIL came while another mail was open; send RSET first.")
		c.handUnheard("RSET\r\n")
	}
	c.path = parsePath(mailSyntax, cmd.arg)
	c.hand("MAIL FROM:<>\r\n")
}

// Mail opens a transaction.
func (c *conn) Mail(string, *gosmtp.MailOptions) error {
	switch {
	case c.needsTLS():
		return c.refuse(replyNeedTLS).err()
	case c.server.opts.Authenticate != nil && !c.authenticated:
		return c.refuse(replyNeedAuth).err()
	case c.path.err != nil:
		return c.refuse(replyBadPath(c.path.err)).err()
	}
	c.txn = &transaction{
		envelope: message.Envelope{From: c.path.address},
		transfer: c.server.box.BeginTransfer(c.session.User),
		size:     c.path.size,
		utf8:     c.path.utf8,
	}
	c.txn.check(c.path)
	c.socket.setBusy(true)
	c.sayInstead("250 2.1.0 Sender ok")
	return nil
}

// onRcpt keeps the path for Rcpt, as onMail does.
func (c *conn) onRcpt(cmd command) {
	c.transcript.client(cmd.line)
	c.path = parsePath(rcptSyntax, cmd.arg)
	switch {
	case c.txn != nil:
		c.hand("RCPT TO:<postmaster>\r\n")
	case c.refusal != nil:
		// Pipelined behind a refused MAIL: now we know whom that refusal concerns.
		c.say(c.refuseRecipient(*c.refusal).line())
	default:
		c.say(c.refuseRecipient(replyNeedMail).line())
	}
}

// Rcpt adds a recipient.
func (c *conn) Rcpt(string, *gosmtp.RcptOptions) error {
	txn, address := c.txn, c.path.address
	switch limit := c.server.box.MaxSize(); {
	case c.path.err != nil:
		return c.refuseRecipient(replyBadPath(c.path.err)).err()
	case txn.size > limit:
		// Not at MAIL, where we could not tell which test is waiting for this mail.
		return c.refuseRecipient(replyTooLarge(limit)).err()
	case len(txn.envelope.To) >= inbox.MaxRecipients:
		return c.refuseRecipient(replyTooManyRecipients()).err()
	}

	txn.transfer.AddRecipient(address)
	if !c.faultRecipient(address) {
		return nil // and go-smtp's reply goes unheard
	}
	txn.envelope.To = append(txn.envelope.To, address)
	txn.check(c.path)
	if len(txn.envelope.To) == portableRecipients+1 {
		txn.warnings.add(fmt.Sprintf("The mail has more than the %d recipients that every server must accept.", portableRecipients))
	}
	c.sayInstead("250 2.1.5 Recipient ok")
	return nil
}

func (c *conn) refuseRecipient(r reply) reply {
	if c.path.address == "" {
		return c.refuse(r)
	}
	return c.refuse(r, c.path.address)
}

// Reset has nothing to do: a transaction is ended where the cause is known.
func (c *conn) Reset() {}

// Logout has nothing to do, as Close follows it.
func (c *conn) Logout() error { return nil }
