package verdict

import (
	"fmt"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
)

func (e Evidence) openTransaction() []finding {
	if e.Open == nil {
		return nil
	}
	explanation := phrase.Sprintf("%s Wait longer rather than sending again.", e.Open.describe(e.Target, e.Now))
	return []finding{{verdict: DeliveryInProgress, retryable: true, explanation: explanation}}
}

func (t *OpenTransaction) describe(target Target, now time.Time) phrase.Text {
	cause := ""
	if t.DelayedBy != "" {
		cause = fmt.Sprintf(": a fault rule (%s) is delaying it for another %s", t.DelayedBy, phrase.Duration(t.DelayedUntil.Sub(now)))
	}
	return phrase.Sprintf("A delivery for %s began %s ago and is still open%s.",
		target.name(), phrase.Duration(now.Sub(t.Began)), cause)
}

func (e Evidence) failedAttempt() []finding {
	if len(e.Attempts) == 0 {
		return nil
	}
	last := e.Attempts[0]
	advice := "Sending the same mail again will not help."
	if last.Code == 0 {
		advice = "Look in the app's log for a send error or a short timeout."
	} else if last.Temporary() {
		advice = "The sender should try again; check that it does."
	}
	explanation := phrase.Sprintf("%s %s", describeAttempt(last, e.Target), advice)
	return []finding{{verdict: SMTPRejected, retryable: last.Temporary(), explanation: explanation}}
}

// fullDisk stands in for the record of an attempt, for which a full disk has no room either.
func (e Evidence) fullDisk() []finding {
	if e.LastFull.IsZero() || e.LastFull.Before(e.Boundary) {
		return nil
	}
	explanation := phrase.Sprintf("catcher's disk is full: it refused a mail %s ago, which may have been for %s. "+
		"Delete mail, make room, or set --max-db-size.", phrase.Duration(e.Now.Sub(e.LastFull)), e.name())
	return []finding{{verdict: SMTPRejected, retryable: true, explanation: explanation}}
}

func describeAttempt(attempt message.Attempt, target Target) phrase.Text {
	what := "An SMTP transaction"
	if protocol := attempt.Session.Protocol; protocol != "" && protocol != message.ProtocolSMTP {
		what = fmt.Sprintf("A request to the %s API", protocol)
	}
	reason := phrase.Quoted(phrase.Reply, attempt.Reason)
	if attempt.Code == 0 {
		return phrase.Sprintf("%s for %s broke off: %s.", what, target.name(), reason)
	}
	return phrase.Sprintf("%s for %s was refused with %s.", what, target.name(), reason)
}

// noDelivery is the finding that always applies.
func (e Evidence) noDelivery() finding {
	missing := "mail"
	if len(e.Arrivals) > 0 {
		missing = "further mail"
	}
	explanation := phrase.Sprintf("No %s came for %s. %s%s", missing, e.name(), e.whatSendersDid(), e.Ports.describe())
	return finding{verdict: NoDelivery, retryable: true, explanation: explanation}
}

func (e Evidence) whatSendersDid() phrase.Text {
	inWindow := phrase.Mails(int(e.InWindow))
	const acceptRetry = time.Second // go-smtp tries again this often, for as long as it fails
	switch {
	case !e.LastOutOfFiles.IsZero() && e.LastOutOfFiles.Add(acceptRetry).After(e.Boundary):
		return phrase.Sprintf("catcher had too many open files to accept a sender %s ago, so one may be waiting: "+
			"close idle connections to it, or raise its limit (ulimit -n).", phrase.Duration(e.Now.Sub(e.LastOutOfFiles)))
	case len(e.NoRecipient) > 0:
		return phrase.Sprintf("A sender connected but failed before it named a recipient (%s): "+
			"check the app's TLS and login settings.", phrase.Quoted(phrase.Reply, e.NoRecipient[0].Reason))
	case len(e.Arrivals) > 0:
		return phrase.Sprintf("Senders did connect, but what came is already claimed and does not fit: " +
			"check that the app sends this one.")
	case e.InWindow > 0 && e.Recipient == "":
		return phrase.Sprintf("Senders did connect and %s came meanwhile, so check the filter and the run marker.", inWindow)
	case e.InWindow > 0:
		return phrase.Sprintf("Senders did connect and %s came for others, so check that the app sends this one.", inWindow)
	case e.LastConnected.IsZero():
		return phrase.Sprintf("No sender has connected since catcher started %s ago: check the app's SMTP host and port.",
			phrase.Duration(e.Now.Sub(e.Started)))
	case e.LastConnected.Before(e.Boundary):
		return phrase.Sprintf("No sender connected after the boundary (the last one did %s ago): check that the action ran, "+
			"the app's SMTP host and port, and that its mail queue is being worked.", phrase.Duration(e.Now.Sub(e.LastConnected)))
	}
	return phrase.Sprintf("A sender connected but delivered nothing: check the app's log, and its TLS and login settings.")
}

// Ports are where catcher takes mail. One that is not open is empty.
type Ports struct{ SMTP, Providers string }

func (p Ports) describe() string {
	text := ""
	if p.SMTP != "" {
		text += " catcher takes SMTP on port " + p.SMTP + "."
	}
	if p.Providers != "" {
		text += " If the app uses a provider's SDK, its base URL must have port " + p.Providers + "."
	}
	return text
}
