package verdict

import (
	"fmt"

	"github.com/catcher-mail/catcher/internal/phrase"
)

func (e Evidence) openTransaction() []finding {
	if e.Open == nil {
		return nil
	}
	cause := ""
	if e.Open.DelayedBy != "" {
		cause = fmt.Sprintf(": a fault rule (%s) is delaying it for another %s",
			e.Open.DelayedBy, phrase.Duration(e.Open.DelayedUntil.Sub(e.Now)))
	}
	explanation := fmt.Sprintf("An SMTP transaction for %s began %s ago and is still open%s. Wait longer rather than sending again.",
		e.target(), phrase.Duration(e.Now.Sub(e.Open.Began)), cause)
	return []finding{{verdict: DeliveryInProgress, retryable: true, explanation: explanation}}
}

func (e Evidence) failedAttempt() []finding {
	if len(e.Attempts) == 0 {
		return nil
	}
	last := e.Attempts[0]
	reason := phrase.Quote(last.Reason)
	var what string
	switch {
	case last.Code == 0:
		what = "broke off: " + reason + ". Look in the app's log for a send error or a short timeout."
	case last.Temporary():
		what = "was refused with " + reason + ". The sender should try again; check that it does."
	default:
		what = "was refused with " + reason + ". Sending the same mail again will not help."
	}
	explanation := fmt.Sprintf("An SMTP transaction for %s %s", e.target(), what)
	return []finding{{verdict: SMTPRejected, retryable: last.Temporary(), explanation: explanation}}
}

// noDelivery is the finding that always applies.
func (e Evidence) noDelivery() finding {
	missing := "mail"
	if len(e.NoRecipient) == 0 && len(e.Arrivals) > 0 {
		missing = "further mail"
	}
	explanation := fmt.Sprintf("No %s came for %s. %s", missing, e.target(), e.whatSendersDid())
	return finding{verdict: NoDelivery, retryable: true, explanation: explanation}
}

func (e Evidence) whatSendersDid() string {
	inWindow := phrase.Mails(int(e.InWindow))
	switch {
	case len(e.NoRecipient) > 0:
		return fmt.Sprintf("A sender connected but failed before it named a recipient (%s): check the app's TLS and login settings.",
			phrase.Quote(e.NoRecipient[0].Reason))
	case len(e.Arrivals) > 0:
		return "Senders did connect, but what came is already claimed and does not fit: check that the app sends this one."
	case e.InWindow > 0 && e.Recipient == "":
		return fmt.Sprintf("Senders did connect and %s came meanwhile, so check the filter and the run marker.", inWindow)
	case e.InWindow > 0:
		return fmt.Sprintf("Senders did connect and %s came for others, so check that the app sends this one.", inWindow)
	case e.LastConnected.IsZero():
		return fmt.Sprintf("No sender has connected since catcher started %s ago: check the app's SMTP host and port.",
			phrase.Duration(e.Now.Sub(e.Started)))
	case e.LastConnected.Before(e.Boundary):
		return fmt.Sprintf("No sender connected after the boundary (the last one did %s ago): "+
			"check that the action ran and that the app's mail queue is being worked.", phrase.Duration(e.Now.Sub(e.LastConnected)))
	}
	return "A sender connected but delivered nothing: check the app's log, and its TLS and login settings."
}
