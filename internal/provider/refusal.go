package provider

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/problem"
)

// Cause is a kind of refusal that every provider has an error for.
type Cause int

// The causes of a refusal.
const (
	Invalid     Cause = iota // a field is missing or wrong
	Malformed                // the body cannot be read
	TooLarge                 // over the provider's limit, or --max-size
	Throttled                // a fault rule with a 4xx reply
	Rejected                 // a fault rule with a 5xx reply
	Unavailable              // catcher could not store the mail
)

// Refusal is why a request, or one mail of it, is not accepted.
type Refusal struct {
	Cause   Cause
	Message string

	// These are optional.
	Status    int    // the HTTP status, in place of the cause's usual one
	Code      string // the provider's name for the error, in place of the cause's usual one
	Field     string // the field that is wrong
	Recipient string // whom a fault rule refused
}

func (r *Refusal) Error() string { return r.Message }

// Invalidf returns a refusal of a missing or wrong field.
func Invalidf(format string, args ...any) *Refusal {
	return &Refusal{Cause: Invalid, Message: fmt.Sprintf(format, args...)}
}

// WithCode sets the provider's name for the error.
func (r *Refusal) WithCode(code string) *Refusal {
	r.Code = code
	return r
}

func malformedf(format string, args ...any) *Refusal {
	return &Refusal{Cause: Malformed, Message: fmt.Sprintf(format, args...)}
}

func overMaxSize(what string, limit int64) *Refusal {
	message := fmt.Sprintf("The %s is larger than %d bytes; raise catcher's --max-size.", what, limit)
	return &Refusal{Cause: TooLarge, Message: message}
}

// smtpCode returns the SMTP reply code of the same kind, by which a verdict tells whether a retry can help.
func (r *Refusal) smtpCode() int {
	switch r.Cause {
	case Throttled, Unavailable:
		return 451
	case TooLarge:
		return 552
	default:
		return 550
	}
}

// asRefusal converts any error, and logs those that the sender did not cause.
func asRefusal(err error, log *slog.Logger) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	if errors.Is(err, mail.ErrTooLarge) {
		return &Refusal{Cause: TooLarge, Message: err.Error()}
	}
	answer := problem.Logged(log, err)
	if answer.Status < 500 {
		return &Refusal{Cause: Invalid, Message: answer.Detail}
	}
	return &Refusal{Cause: Unavailable, Message: answer.Detail}
}
