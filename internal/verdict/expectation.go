package verdict

import (
	"time"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// The verdicts that only an expectation has. It can also end as SMTPRejected, DeliveryInProgress or Deleted.
const (
	Met     Verdict = "met"
	TooMany Verdict = "too_many"
	TooFew  Verdict = "too_few"
)

// Count is what an expectation has seen.
type Count struct {
	Target
	Want int
	Now  time.Time

	Matched     []*message.Summary  // oldest first; deleted ones too, where it is certain that they matched
	Unsure      []message.Tombstone // deleted mail that may have matched
	Forgotten   int64               // mail in the window, for anyone, that was deleted and has no tombstone
	Attempts    []message.Attempt   // refused or broken off and not sent again, newest first; only where Want is 0
	Open        *OpenTransaction
	DiskWasFull bool // since the boundary, so a delivery may have been refused without a record
}

// Judge returns Met only where nothing that was seen leaves it in doubt.
func Judge(c Count) (Verdict, phrase.Text) {
	matched := len(c.Matched)
	came := c.describeMatched()
	switch {
	case matched > c.Want && c.Want == 0:
		return TooMany, phrase.Sprintf("%s. Check why the app sent mail, or narrow the filter.", came)
	case matched > c.Want:
		return TooMany, phrase.Sprintf("%s. Look for a double send, or narrow the filter.", came)
	case len(c.Attempts) > 0:
		return SMTPRejected, phrase.Sprintf("Expected no mail, but the app tried to send one. %s",
			describeAttempt(c.Attempts[0], c.Target))
	case matched+len(c.Unsure) >= c.Want && len(c.Unsure) > 0:
		gone := c.Unsure[0]
		return Deleted, phrase.Sprintf("%s, but catcher cannot tell whether %s would have matched: it was deleted by %s. %s",
			came, phrase.Quoted(phrase.Mail, gone.Subject), gone.By, deletionAdvice(gone))
	case c.Forgotten > 0:
		return Deleted, phrase.Sprintf("%s, but catcher cannot tell whether more did: it has no record left of %s "+
			"that came after the boundary and were deleted. Set the boundary later, or delete less.",
			came, phrase.Mails(int(c.Forgotten)))
	case c.DiskWasFull:
		return SMTPRejected, phrase.Sprintf("%s, but catcher's disk is full, and a mail that it refused may have been for %s. "+
			"Delete mail, make room, or set --max-db-size.", came, c.name())
	case matched < c.Want:
		return TooFew, phrase.Sprintf("%s. A claim with the same filter says why.", came)
	case c.Open != nil:
		return DeliveryInProgress, phrase.Sprintf("%s, but another may follow. %s", came, c.Open.describe(c.Target, c.Now))
	}
	return Met, phrase.Sprintf("%s.", came)
}

func (c Count) describeMatched() phrase.Text {
	counts := phrase.Sprintf("Expected %d matching mail(s), and %d came", c.Want, len(c.Matched))
	if len(c.Matched) == 0 || len(c.Matched) == c.Want {
		return counts
	}
	subjects := make([]string, len(c.Matched))
	for i, m := range c.Matched {
		subjects[i] = m.Subject
	}
	return phrase.Sprintf("%s: %s", counts, phrase.QuotedList(phrase.Mail, subjects))
}
