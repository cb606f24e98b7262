package smtp

import (
	"fmt"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/inbox"
)

// reply is a reply of one line. Its status is the subject and detail of an RFC 3463 code, whose class follows from code.
type reply struct {
	code   int
	status [2]int
	text   string
}

func (r reply) line() string {
	return fmt.Sprintf("%d %d.%d.%d %s", r.code, r.code/100, r.status[0], r.status[1], r.text)
}

// err is the reply in the form that makes go-smtp send it, which works for a success too.
func (r reply) err() error {
	status := gosmtp.EnhancedCode{r.code / 100, r.status[0], r.status[1]}
	return &gosmtp.SMTPError{Code: r.code, EnhancedCode: status, Message: r.text}
}

var (
	replyAuthenticated  = reply{235, [2]int{7, 0}, "Authenticated"}
	replyStopping       = reply{421, [2]int{3, 2}, "catcher is shutting down"}
	replyIdle           = reply{421, [2]int{4, 2}, "Closing a connection that has been silent for too long"}
	replyStoreFailed    = reply{451, [2]int{3, 0}, "The mail could not be stored; catcher's log says why"}
	replyFull           = reply{452, [2]int{3, 1}, "catcher's disk is full"}
	replyUnknown        = reply{500, [2]int{5, 2}, "Unknown command"}
	replyTooManyUnknown = reply{500, [2]int{5, 2}, "Too many unknown commands"}
	replyNotHTTP        = reply{500, [2]int{5, 2}, "This port speaks SMTP; the UI and the API are on the --http port"}
	replyLineTooLong    = reply{500, [2]int{5, 2}, "The command line is too long"}
	replyBadBdat        = reply{501, [2]int{5, 4}, "Want BDAT and a number of bytes, then LAST on the final chunk"}
	replyNoStartTLS     = reply{502, [2]int{5, 1}, "This port has no STARTTLS; start catcher with --starttls and use that port"}
	replyAlreadyTLS     = reply{503, [2]int{5, 1}, "The connection has TLS already"}
	replyNeedMail       = reply{503, [2]int{5, 1}, "Send MAIL first"}
	replyNeedRcpt       = reply{503, [2]int{5, 1}, "The mail has no accepted recipient"}
	replyNeedTLS        = reply{530, [2]int{7, 0}, "Send STARTTLS first"}
	replyNeedAuth       = reply{530, [2]int{7, 0}, "Send AUTH first"}
	replyBadCredentials = reply{535, [2]int{7, 8}, "Wrong user name or password"}
)

func replyQueued(id string) reply { return reply{250, [2]int{0, 0}, "Ok: queued as " + id} }

func replyBadPath(err error) reply { return reply{501, [2]int{5, 4}, err.Error()} }

func replyFault(action fault.Action) reply {
	return reply{action.Reply, [2]int{0, 0}, "Refused by a fault rule (" + action.ID + ")"}
}

// RFC 5321 section 4.5.3.1.10: 452 makes a sender bring the other recipients in a second transaction.
func replyTooManyRecipients() reply {
	return reply{452, [2]int{5, 3}, fmt.Sprintf("A mail may have at most %d recipients", inbox.MaxRecipients)}
}

func replyTooLarge(limit int64) reply {
	return reply{552, [2]int{3, 4}, fmt.Sprintf("The mail is larger than %d bytes; raise catcher's --max-size", limit)}
}
