package match

import (
	"fmt"
	"time"
)

// OpenTransfer is an unfinished SMTP transaction. The zero value is none.
type OpenTransfer struct {
	Since time.Time
	Stall Stall
}

// Stall is a fault's hold on a transaction. The zero value is none.
type Stall struct {
	Fault string // its ID
	Until time.Time
}

func (t OpenTransfer) explain(target string, now time.Time) string {
	cause := ""
	if t.Stall.Fault != "" {
		cause = fmt.Sprintf(": a fault rule (%s) is delaying it for another %s", t.Stall.Fault, span(t.Stall.Until.Sub(now)))
	}
	return fmt.Sprintf("An SMTP transaction for %s began %s ago and is still open%s. Wait longer rather than sending again.",
		target, span(now.Sub(t.Since)), cause)
}
