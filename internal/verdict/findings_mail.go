package verdict

import (
	"fmt"

	"github.com/catcher-mail/catcher/internal/phrase"
)

// mismatches are the mails that came, but fail the filter or lack the code or link.
func (e Evidence) mismatches() (found []finding) {
	for _, m := range e.Arrivals {
		switch {
		case m.Mismatch != "" && m.ClaimedBy == "":
			explanation := fmt.Sprintf("1 mail came for %s, but %s.", e.target(), m.Mismatch)
			if len(e.Arrivals) > 1 {
				explanation = fmt.Sprintf("%s came for %s, but none fits. As for the newest free one, %s.",
					phrase.Mails(len(e.Arrivals)), e.target(), m.Mismatch)
			}
			found = append(found, finding{verdict: FilterMismatch, explanation: explanation, mail: m.Summary, detail: m.Mismatch})
		case m.NotExtracted != "":
			explanation := fmt.Sprintf("The mail %s matches, but %s.", phrase.Quote(m.Subject), m.NotExtracted)
			found = append(found, finding{verdict: ExtractionFailed, explanation: explanation, mail: m.Summary, detail: m.NotExtracted})
		}
	}
	return found
}

// matches are the mails that meet the claim, but are taken or too few.
func (e Evidence) matches() (found []finding) {
	var matching []Arrival
	for _, m := range e.Arrivals {
		if m.Mismatch == "" && m.NotExtracted == "" {
			matching = append(matching, m)
		}
	}
	for _, m := range matching {
		// One that nobody holds was given back since the claim last looked.
		if len(matching) < e.MinCount {
			found = append(found, e.tooFew(m, len(matching)))
		} else if m.ClaimedBy != "" {
			found = append(found, alreadyClaimed(m))
		}
	}
	return found
}

// tooFew blames the mail that has not come, whoever has the ones that did.
func (e Evidence) tooFew(m Arrival, count int) finding {
	return finding{
		verdict:   NoDelivery,
		retryable: true,
		explanation: fmt.Sprintf("Only %d of the %d matching mails that minCount asks for came for %s. Check that the app sent again.",
			count, e.MinCount, e.target()),
		mail:   m.Summary,
		detail: fmt.Sprintf("it matches, but minCount asks for %d", e.MinCount),
	}
}

func alreadyClaimed(m Arrival) finding {
	detail := "it is held by claim " + m.ClaimedBy
	if m.ClaimedByTest != "" {
		detail += " of test " + phrase.Quote(m.ClaimedByTest)
	}
	explanation := fmt.Sprintf("A matching mail came, but %s. Give each test its own inbox, or have the app send again.", detail)
	return finding{verdict: AlreadyClaimed, explanation: explanation, mail: m.Summary, detail: detail}
}

func (e Evidence) deletions() (found []finding) {
	for _, gone := range e.Tombstones {
		detail := fmt.Sprintf("it was deleted by %s, %s after it came", gone.By, phrase.Duration(gone.At.Sub(gone.ReceivedAt)))
		advice := "Let tests delete only their own mail, or none: claims need no clean-up."
		if gone.ByRetention {
			advice = "Raise that limit, or claim sooner."
		}
		explanation := fmt.Sprintf("A mail came for %s, but %s. %s", e.target(), detail, advice)
		found = append(found, finding{verdict: Deleted, explanation: explanation, mail: &gone.Summary, detail: detail})
	}
	return found
}

func (e Evidence) misaddressed() (found []finding) {
	for _, m := range e.Misaddressed {
		explanation := fmt.Sprintf("A mail that fits came, but %s. "+
			"Check which address the app was given, and whether it rewrites recipients.", m.Reason)
		found = append(found, finding{verdict: WrongRecipient, explanation: explanation, mail: m.Summary, detail: m.Reason})
	}
	return found
}

func (e Evidence) tooEarly() (found []finding) {
	for _, m := range e.Earlier {
		when := phrase.Duration(e.Boundary.Sub(m.ReceivedAt)) + " before the boundary"
		explanation := fmt.Sprintf("A matching mail came %s: take the cursor or trigger before the action, and check the two clocks.", when)
		found = append(found, finding{verdict: Stale, explanation: explanation, mail: m, detail: "it came " + when})
	}
	return found
}
