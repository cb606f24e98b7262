package provider

import (
	"errors"
	"fmt"
	"time"

	"github.com/catcher-mail/catcher/internal/fault"
)

// hangUpError ends a request without an answer.
type hangUpError struct{ reason string }

func (e hangUpError) Error() string { return e.reason }

func isHangUp(err error) bool {
	_, ok := errors.AsType[hangUpError](err)
	return ok
}

// applyFaults applies the fault rules that match the mail. An API cannot refuse one recipient and accept the others,
// so a rule for any of them refuses the whole mail.
func (d *delivery) applyFaults() error {
	for _, recipient := range d.envelope.To {
		if err := d.apply(d.tracked.RecipientFault(recipient), recipient); err != nil {
			return err
		}
	}
	return d.apply(d.tracked.ContentFault(d.mail.head()), d.envelope.To[0])
}

func (d *delivery) apply(action fault.Action, recipient string) error {
	if action.Delay > 0 {
		select {
		case <-time.After(action.Delay):
		case <-d.request.HTTP.Context().Done():
			return hangUpError{fmt.Sprintf("the connection closed while a fault rule (%s) held back the answer", action.ID)}
		}
	}
	if action.Drop {
		return hangUpError{fmt.Sprintf("a fault rule (%s) made catcher hang up", action.ID)}
	}
	if action.Reply == 0 {
		return nil
	}
	refusal := &Refusal{Cause: Rejected, Message: "Refused by a fault rule (" + action.ID + ").", Recipient: recipient}
	if action.Reply < 500 {
		refusal.Cause = Throttled
	}
	return refusal
}
