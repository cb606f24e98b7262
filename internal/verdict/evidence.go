package verdict

import (
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// StaleWindow is how long before the boundary a mail still counts as having just missed it.
const StaleWindow = time.Minute

// MaxObserved is the most near misses that a diagnosis lists.
const MaxObserved = 10

// Evidence is what was seen around a claim that got no mail. Lists are newest first and, except for Earlier, hold only
// what happened after the boundary.
type Evidence struct {
	Recipient string // set where the filter names one, or an inbox
	IsInbox   bool
	Run       string // set where the filter names a run
	MinCount  int

	Now, Boundary time.Time
	Started       time.Time // when this process began to listen
	LastConnected time.Time // when a sender last spoke to it
	InWindow      int64     // how many mails came, to anyone

	Open        *OpenTransaction    // for the recipient or run
	Attempts    []message.Attempt   // for the recipient or run
	NoRecipient []message.Attempt   // those that failed before naming any recipient, as a bad TLS setting does
	Tombstones  []message.Tombstone // for the recipient or run
	Arrivals    []Arrival           // mail that meets the filter, and other mail for the recipient or run

	Misaddressed []Misaddressed     // mail that would have met the claim, but for its recipient
	Earlier      []*message.Summary // mail that would have met the claim, from the StaleWindow before the boundary
}

// OpenTransaction is a delivery that has not ended.
type OpenTransaction struct {
	Began        time.Time
	DelayedBy    string // the ID of a fault that is delaying it, if one is
	DelayedUntil time.Time
}

// Arrival is a mail that came, and how it stands with the claim.
type Arrival struct {
	*message.Summary
	Mismatch      string // how it fails the filter; empty if it meets it
	NotExtracted  string // which code or link it lacks; empty if it has them, or fails the filter
	ClaimedBy     string // the ID of a claim that holds it
	ClaimedByTest string // the test that made that claim, if it gave its name
}

// Misaddressed is a mail for someone else that seems to have been meant for the claim's recipient.
type Misaddressed struct {
	*message.Summary
	Reason string // from MisaddressReason
}

// target names whom the mail was awaited for.
func (e Evidence) target() string {
	switch {
	case e.IsInbox:
		return "this inbox"
	case e.Recipient != "":
		return e.Recipient
	case e.Run != "":
		return "run " + e.Run
	}
	return "this filter"
}
