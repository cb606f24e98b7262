package verdict

import (
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// mismatches are the unclaimed mails that came, but fail the filter or lack the code or link.
func (e Evidence) mismatches() (found []finding) {
	fitting := len(e.matching())
	for _, m := range e.Arrivals {
		switch {
		case m.ClaimedBy != "": // it was some other claim's mail, so it says nothing about this one
		case m.Mismatch != nil:
			explanation := e.explainMismatch(m, fitting)
			found = append(found, finding{verdict: FilterMismatch, explanation: explanation, mail: m.Summary, detail: m.Mismatch})
		case m.NotExtracted != nil:
			explanation := phrase.Sprintf("The mail %s matches, but %s.", phrase.Quoted(phrase.Mail, m.Subject), m.NotExtracted)
			found = append(found, finding{verdict: ExtractionFailed, explanation: explanation, mail: m.Summary, detail: m.NotExtracted})
		}
	}
	return found
}

func (e Evidence) explainMismatch(m Arrival, fitting int) phrase.Text {
	came := phrase.Sprintf("%s came for %s", phrase.Mails(len(e.Arrivals)), e.name())
	switch {
	case len(e.Arrivals) == 1:
		return phrase.Sprintf("%s, but %s.", came, m.Mismatch)
	case fitting > 0 && fitting < e.MinCount:
		return phrase.Sprintf("%s, with only %d of the %d that minCount asks for. As for the newest other one, %s.",
			came, fitting, e.MinCount, m.Mismatch)
	}
	return phrase.Sprintf("%s, but none fits. As for the newest unclaimed one, %s.", came, m.Mismatch)
}

// matching returns the mails that meet the claim, taken or not.
func (e Evidence) matching() (matching []Arrival) {
	for _, m := range e.Arrivals {
		if m.Mismatch == nil && m.NotExtracted == nil {
			matching = append(matching, m)
		}
	}
	return matching
}

// matches are the mails that meet the claim, but are taken or too few.
func (e Evidence) matches() (found []finding) {
	matching := e.matching()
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
		explanation: phrase.Sprintf("Only %d of the %d matching mails that minCount asks for came for %s. "+
			"Check that the app sent again.", count, e.MinCount, e.name()),
		mail:   m.Summary,
		detail: phrase.Sprintf("it matches, but minCount asks for %d", e.MinCount),
	}
}

func alreadyClaimed(m Arrival) finding {
	detail := phrase.Sprintf("it is held by claim %s", m.ClaimedBy)
	advice := "Give each test its own inbox, or have the app send again."
	if m.ClaimedBySameTest {
		detail = phrase.Sprintf("this test took it already, with claim %s", m.ClaimedBy)
		advice = "Read the code and the link from that one claim. If the app should have sent another mail, it did not."
	} else if m.ClaimedByTest != "" {
		detail = phrase.Sprintf("%s of test %s", detail, phrase.Quoted(phrase.Name, m.ClaimedByTest))
	}
	explanation := phrase.Sprintf("A matching mail came, but %s. %s", detail, advice)
	return finding{verdict: AlreadyClaimed, explanation: explanation, mail: m.Summary, detail: detail}
}

func (e Evidence) deletions() (found []finding) {
	for _, gone := range e.Tombstones {
		detail := phrase.Sprintf("it was deleted by %s, %s after it came", gone.By, phrase.Duration(gone.At.Sub(gone.ReceivedAt)))
		doubt := ""
		if gone.Unsure {
			doubt = "Its content is gone, so catcher cannot tell whether it would have matched. "
		}
		explanation := phrase.Sprintf("A mail came for %s, but %s. %s%s", e.name(), detail, doubt, deletionAdvice(gone.Tombstone))
		found = append(found, finding{verdict: Deleted, explanation: explanation, mail: &gone.Summary, detail: detail})
	}
	return found
}

func deletionAdvice(gone message.Tombstone) string {
	if gone.ByRetention {
		return "Raise that limit, or claim sooner."
	}
	return "Let tests delete only their own mail, or none: claims need no clean-up."
}

func (e Evidence) misaddressed() (found []finding) {
	for _, m := range e.Misaddressed {
		explanation := phrase.Sprintf("A mail that fits came, but %s. "+
			"Check which address the app was given, and whether it rewrites recipients.", m.Reason)
		found = append(found, finding{verdict: WrongRecipient, explanation: explanation, mail: m.Summary, detail: m.Reason})
	}
	return found
}

func (e Evidence) tooEarly() (found []finding) {
	for _, m := range e.Earlier {
		when := phrase.Duration(e.Boundary.Sub(m.ReceivedAt)) + " before the boundary"
		advice := "take the cursor or trigger before the action"
		if e.HasSince {
			advice = "take the time before the action, and check that your clock agrees with catcher's"
		}
		if m.Seq <= e.InboxCreatedAfter {
			advice = "lease the address before the action that sends"
		}
		explanation := phrase.Sprintf("A matching mail came %s: %s.", when, advice)
		found = append(found, finding{verdict: Stale, explanation: explanation, mail: m, detail: phrase.Sprintf("it came %s", when)})
	}
	return found
}
