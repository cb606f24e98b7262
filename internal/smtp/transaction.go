package smtp

import (
	"fmt"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/message"
)

// portableRecipients is how many recipients every server must accept (RFC 5321 section 4.5.3.1.8).
const portableRecipients = 100

// transaction is one mail, from MAIL to the reply to its content.
type transaction struct {
	envelope      message.Envelope
	tracked       *fault.Transaction // shows the transaction to waiting tests, and finds its faults
	warnings      warnings
	announcedSize int64
	announcedUTF8 bool
	content       *content // nil before DATA or BDAT
}

// limitRefusal returns the reply to a further RCPT if the mail is over a limit, or nil.
func (t *transaction) limitRefusal(maxSize int64) *reply {
	switch {
	case t.announcedSize > maxSize:
		// Not refused at MAIL, where we could not tell which test is waiting for this mail.
		return replyTooLarge(maxSize)
	case len(t.envelope.To) >= mail.MaxRecipients:
		return replyTooManyRecipients(mail.MaxRecipients)
	}
	return nil
}

func (t *transaction) addRecipient(address string, commandWarnings warnings) {
	t.envelope.To = append(t.envelope.To, address)
	t.addAddressWarnings(address, commandWarnings)
	if len(t.envelope.To) == portableRecipients+1 {
		t.warnings.addf("The mail has more than the %d recipients that every server must accept.", portableRecipients)
	}
}

// addAddressWarnings keeps what was wrong with an accepted MAIL or RCPT.
func (t *transaction) addAddressWarnings(address string, commandWarnings warnings) {
	t.warnings.add(commandWarnings...)
	if !t.announcedUTF8 && !isASCII(address) {
		t.warnings.addf("The address %q is not ASCII, but MAIL had no SMTPUTF8 parameter.", address)
	}
}

// progress says how far the transaction has come, as the end of a sentence about why it was aborted.
func (t *transaction) progress() string {
	if t.content == nil {
		return "before the mail's content"
	}
	return fmt.Sprintf("after %d bytes of content, before %s", t.content.size, t.content.endMarker())
}
