package match

import (
	"fmt"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// StaleWindow is how long before the boundary a mail still counts as having just missed it.
const StaleWindow = time.Minute

const maxObserved = 10

// Evidence is what was seen around a claim that got no mail. Lists are newest first and, but for Earlier, hold only
// what happened after the boundary.
type Evidence struct {
	Want     Want
	Run      string // set where the filter names a run
	IsInbox  bool   // the recipient is named as an inbox
	MinCount int
	Preview  bool

	Now, Boundary time.Time
	Started       time.Time // when this process began to listen
	LastConnected time.Time // when a sender last spoke to it
	InWindow      int64

	Open     OpenTransfer      // for the recipient or run
	Attempts []message.Attempt // for the recipient or run
	Nameless []message.Attempt // those that failed before naming any recipient, as a bad TLS setting does
	Deleted  []message.Deleted // for the recipient or run
	Mails    []*Mail           // those that meet the filter, and others for the recipient or run
	Strays   []*Mail           // mail for addresses that were no inbox
	Earlier  []*Mail           // mail that meets the filter, from the StaleWindow before the boundary

	IsTaken  func(address string) bool   // whether an address is an inbox now
	TestName func(claimID string) string // the test that made a claim
}

// finding is one thing that was seen, and the verdict that it would give.
type finding struct {
	verdict     Verdict
	retryable   bool
	explanation string
	summary     *message.Summary // nil if no mail is involved
	mail        *Mail            // nil if it cannot be opened
	detail      string
}

// Diagnose weighs the evidence.
func Diagnose(e Evidence) Diagnosis {
	findings := slices.Concat(e.transfers(), e.arrivals(), e.deletions(), e.misaddressed(), e.tooEarly())
	slices.SortStableFunc(findings, func(a, b finding) int { return a.verdict.rank() - b.verdict.rank() })
	findings = append(findings, e.nothing())

	d := Diagnosis{Verdict: findings[0].verdict, Retryable: findings[0].retryable, Explanation: findings[0].explanation, Observed: []Observed{}}
	for _, f := range findings {
		if f.summary == nil || len(d.Observed) == maxObserved {
			continue
		}
		seen := Observed{
			MessageID: f.summary.ID, Subject: f.summary.Subject, ReceivedAt: message.Time{Time: f.summary.ReceivedAt},
			Reason: f.verdict, Detail: f.detail, CodesFound: []string{},
		}
		if f.mail != nil {
			seen.CodesFound = f.mail.Content().Codes()
			if e.Preview {
				seen.Preview = f.mail.Content().Snippet()
			}
			f.mail.Close()
		}
		d.Observed = append(d.Observed, seen)
	}
	return d
}

// target names whom the mail was awaited for.
func (e Evidence) target() string {
	switch recipient := e.Want.Recipient(); {
	case e.IsInbox:
		return "this inbox"
	case recipient != "":
		return recipient
	case e.Run != "":
		return "run " + e.Run
	}
	return "this filter"
}

func (e Evidence) transfers() []finding {
	var found []finding
	if !e.Open.Since.IsZero() {
		found = append(found, finding{verdict: DeliveryInProgress, retryable: true, explanation: e.Open.explain(e.target(), e.Now)})
	}
	if len(e.Attempts) > 0 {
		last := e.Attempts[0]
		what, advice := "was refused with "+quote(last.Reason), "The sender should try again; check that it does."
		if last.Code == 0 {
			what, advice = "broke off: "+quote(last.Reason), "Look in the app's log for a send error or a short timeout."
		} else if !last.Temporary() {
			advice = "Sending the same mail again will not help."
		}
		found = append(found, finding{verdict: SMTPRejected, retryable: last.Temporary(), explanation: fmt.Sprintf(
			"An SMTP transaction for %s %s. %s", e.target(), what, advice)})
	}
	return found
}

// arrivals judges the mail that did come for the recipient or run.
func (e Evidence) arrivals() []finding {
	var found, matches []finding
	for _, m := range e.Mails {
		f := finding{summary: m.Summary, mail: m}
		holder := e.Want.Holder(m.Summary)
		switch missed := mismatch(e.Want.Terms, m); {
		case missed != "" && holder == "" && m.Err() == nil:
			f.verdict, f.detail = FilterMismatch, missed
			f.explanation = fmt.Sprintf("1 mail came for %s, but %s.", e.target(), missed)
			if len(e.Mails) > 1 {
				f.explanation = fmt.Sprintf("%s came for %s, but none fits. As for the newest free one, %s.", mails(len(e.Mails)), e.target(), missed)
			}
			found = append(found, f)
		case missed != "":
		case e.Want.Extractable(m):
			f.verdict, f.detail = AlreadyClaimed, "it is held by claim "+holder
			if test := e.TestName(holder); test != "" {
				f.detail += " of test " + quote(test)
			}
			f.explanation = fmt.Sprintf("A matching mail came, but %s. Give each test its own inbox, or have the app send again.", f.detail)
			matches = append(matches, f)
		case m.Err() == nil:
			f.verdict, f.detail = ExtractionFailed, e.Want.lack(m)
			f.explanation = fmt.Sprintf("The mail %s matches, but %s.", quote(m.Subject), f.detail)
			found = append(found, f)
		}
		m.Close()
	}
	for _, f := range matches {
		if len(matches) < e.MinCount {
			// What is missing is the next mail, whoever has these.
			f.verdict, f.retryable = NoDelivery, true
			f.detail = fmt.Sprintf("it matches, but minCount asks for %d", e.MinCount)
			f.explanation = fmt.Sprintf("Only %d of the %d matching mails that minCount asks for came for %s. Check that the app sent again.",
				len(matches), e.MinCount, e.target())
		} else if e.Want.Holder(f.summary) == "" {
			continue // given back since the claim last looked
		}
		found = append(found, f)
	}
	return found
}

func (e Evidence) deletions() []finding {
	var found []finding
	for _, gone := range e.Deleted {
		detail := fmt.Sprintf("it was deleted by %s, %s after it came", gone.By, span(gone.At.Sub(gone.ReceivedAt)))
		advice := "Let tests delete only their own mail, or none: claims need no clean-up."
		if _, retention := cutPrefixFold(gone.By, "retention"); retention {
			advice = "Raise that limit, or claim sooner."
		}
		found = append(found, finding{verdict: Deleted, summary: &gone.Summary, detail: detail,
			explanation: fmt.Sprintf("A mail came for %s, but %s. %s", e.target(), detail, advice)})
	}
	return found
}

func (e Evidence) misaddressed() []finding {
	want := e.Want.Recipient()
	rest := And(slices.DeleteFunc(slices.Clone(e.Want.Terms), func(t Term) bool { return t.recipient })...)
	var found []finding
	for _, m := range e.Strays {
		if len(m.Claims) > 0 || IsFor(m.Envelope, want) || len(found) == maxObserved {
			continue
		}
		if detail := e.slip(want, m); detail != "" && rest.Holds(m) && e.Want.Extractable(m) {
			found = append(found, finding{verdict: WrongRecipient, summary: m.Summary, mail: m, detail: detail,
				explanation: fmt.Sprintf("A mail that fits came, but %s. Check which address the app was given, and whether it rewrites recipients.", detail)})
		}
		m.Close()
	}
	return found
}

// slip says how a mail for someone else seems to have been meant for want.
func (e Evidence) slip(want string, m *Mail) string {
	for _, got := range Recipients(m.Envelope) {
		if how := resemblance(want, got); how != "" && !e.IsTaken(got) {
			return fmt.Sprintf("it went to %s, not %s (%s)", got, want, how)
		}
	}
	for _, named := range slices.Concat(m.To, m.Cc, m.Bcc) {
		if names(want, Canonical(named.Address)) {
			return fmt.Sprintf("it has %s only in a header: the envelope sent it to %s", want, list(m.Envelope.To))
		}
	}
	return ""
}

func (e Evidence) tooEarly() []finding {
	var found []finding
	for _, m := range e.Earlier {
		if e.Want.Holder(m.Summary) == "" && e.Want.Extractable(m) {
			early := span(e.Boundary.Sub(m.ReceivedAt))
			found = append(found, finding{verdict: Stale, summary: m.Summary, mail: m, detail: "it came " + early + " before the boundary",
				explanation: fmt.Sprintf("A matching mail came %s before the boundary: take the cursor or trigger before the action, and check the two clocks.", early)})
		}
		m.Close()
	}
	return found
}

func (e Evidence) nothing() finding {
	missing, senders := "mail", ""
	switch {
	case len(e.Nameless) > 0:
		senders = fmt.Sprintf("A sender connected but failed before it named a recipient (%s): check the app's TLS and login settings.",
			quote(e.Nameless[0].Reason))
	case len(e.Mails) > 0:
		missing, senders = "further mail", "Senders did connect, but what came is already claimed and does not fit: check that the app sends this one."
	case e.InWindow > 0 && e.Want.Recipient() == "":
		senders = fmt.Sprintf("Senders did connect and %s came meanwhile, so check the filter and the run marker.", mails(int(e.InWindow)))
	case e.InWindow > 0:
		senders = fmt.Sprintf("Senders did connect and %s came for others, so check that the app sends this one.", mails(int(e.InWindow)))
	case e.LastConnected.IsZero():
		senders = fmt.Sprintf("No sender has connected since catcher started %s ago: check the app's SMTP host and port.", span(e.Now.Sub(e.Started)))
	case e.LastConnected.Before(e.Boundary):
		senders = fmt.Sprintf("No sender connected after the boundary (the last one did %s ago): check that the action ran and that the app's mail queue is being worked.",
			span(e.Now.Sub(e.LastConnected)))
	default:
		senders = "A sender connected but delivered nothing: check the app's log, and its TLS and login settings."
	}
	return finding{verdict: NoDelivery, retryable: true, explanation: fmt.Sprintf("No %s came for %s. %s", missing, e.target(), senders)}
}
