package smtp

import (
	"errors"
	"fmt"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/catcher-mail/catcher/internal/fault"
)

// codeClosing tells the sender that the server is closing the connection.
const codeClosing = 421

// errNoReply is what the session returns to go-smtp when the sender is not waiting for a reply: the connection has
// ended, or another command has interrupted BDAT. In both cases go-smtp's reply is not sent.
var errNoReply = errors.New("the mail was not accepted")

// reply is an SMTP reply of one line.
type reply struct {
	code    int
	subject int // the second number of the enhanced status code (RFC 3463); the first follows from code
	detail  int // its third number
	text    string
}

func (r *reply) line() string {
	return fmt.Sprintf("%d %d.%d.%d %s", r.code, r.code/100, r.subject, r.detail, r.text)
}

// err returns the error that makes go-smtp send this reply. That works for a success too.
func (r *reply) err() error {
	status := gosmtp.EnhancedCode{r.code / 100, r.subject, r.detail}
	return &gosmtp.SMTPError{Code: r.code, EnhancedCode: status, Message: r.text}
}

var (
	replyStartTLS       = &reply{220, 0, 0, "Ready to start TLS"}
	replyAuthenticated  = &reply{235, 7, 0, "Authenticated"}
	replyOK             = &reply{250, 0, 0, "Ok"}
	replyChunkOK        = &reply{250, 0, 0, "Chunk ok"}
	replyStopping       = &reply{421, 3, 2, "catcher is shutting down"}
	replyIdle           = &reply{421, 4, 2, "Closing a connection that has been silent for too long"}
	replyStoreFailed    = &reply{451, 3, 0, "The mail could not be stored; catcher's log says why"}
	replyFull           = &reply{452, 3, 1, "catcher's disk is full"}
	replyUnknown        = &reply{500, 5, 2, "Unknown command"}
	replyTooManyUnknown = &reply{500, 5, 2, "Too many unknown commands"}
	replyNotHTTP        = &reply{500, 5, 2, "This port speaks SMTP; the UI and the API are on the --http port"}
	replyLineTooLong    = &reply{500, 5, 2, "The command line is too long"}
	replyNoMechanism    = &reply{501, 5, 2, "Want AUTH and a mechanism, such as PLAIN"}
	replyBadBase64      = &reply{501, 5, 2, "The credentials are not base64"}
	replyBadBdat        = &reply{501, 5, 4, "Want BDAT and a number of bytes, then LAST on the final chunk"}
	replyNoStartTLS     = &reply{502, 5, 1, "This port has no STARTTLS; start catcher with --starttls and use that port"}
	replyAlreadyTLS     = &reply{503, 5, 1, "The connection has TLS already"}
	replyAuthInMail     = &reply{503, 5, 1, "AUTH cannot come while a mail is open; send it before MAIL"}
	replyNeedMail       = &reply{503, 5, 1, "Send MAIL first"}
	replyNeedRcpt       = &reply{503, 5, 1, "The mail has no accepted recipient"}
	replyNeedTLS        = &reply{530, 7, 0, "Send STARTTLS first"}
	replyNeedAuth       = &reply{530, 7, 0, "Send AUTH first"}
	replyBadCredentials = &reply{535, 7, 8, "Wrong user name or password"}
)

func replyQueued(id string) *reply { return &reply{250, 0, 0, "Ok: queued as " + id} }

func replyBadPath(err error) *reply { return &reply{501, 5, 4, err.Error()} }

func replyFault(action fault.Action) *reply {
	return &reply{action.Reply, 0, 0, "Refused by a fault rule (" + action.ID + ")"}
}

// RFC 5321 section 4.5.3.1.10: after 452 a sender uses a second transaction for the other recipients.
func replyTooManyRecipients(limit int) *reply {
	return &reply{452, 5, 3, fmt.Sprintf("A mail may have at most %d recipients", limit)}
}

func replyTooLarge(limit int64) *reply {
	return &reply{552, 3, 4, fmt.Sprintf("The mail is larger than %d bytes; raise catcher's --max-size", limit)}
}
