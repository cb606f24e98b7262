package verdict

import (
	"time"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// StaleWindow is how long before the boundary a mail still counts as having just missed it.
const StaleWindow = time.Minute

// MaxObserved is the most near misses that a diagnosis lists.
const MaxObserved = 10

// Target is whom the mail was awaited for.
type Target struct {
	Recipient string // set where the filter names one, or an inbox
	IsInbox   bool
	Run       string // set where the filter names a run
}

// Evidence is what was seen around a claim that got no mail. Lists are newest first and, except for Earlier, hold only
// what happened after the boundary.
type Evidence struct {
	Target
	MinCount          int
	InboxCreatedAfter int64 // the head when the inbox was made
	Ports             Ports

	HasSince       bool // the filter has a boundary by the caller's clock
	Now, Boundary  time.Time
	Started        time.Time // when this process began to listen
	LastConnected  time.Time // when a sender last spoke to it
	LastOutOfFiles time.Time // when it last had no file descriptor for a sender
	LastFull       time.Time // when it last refused a mail because the disk was full
	InWindow       int64     // how many mails came, to anyone

	Open        *OpenTransaction  // for the recipient or run
	Attempts    []message.Attempt // for the recipient or run, and not sent again
	NoRecipient []message.Attempt // those that failed before naming any recipient, as a bad TLS setting does
	Tombstones  []DeletedMail     // unclaimed mail that met the filter, or may have
	Arrivals    []Arrival         // mail that meets the filter, and other mail for the recipient or run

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
	Mismatch          phrase.Text // how it fails the filter; nil if it meets it
	NotExtracted      phrase.Text // which code or link it lacks; nil if it has them, or fails the filter
	ClaimedBy         string      // the ID of a claim that holds it
	ClaimedByTest     string      // the test that made that claim, if it gave its name
	ClaimedBySameTest bool
}

// DeletedMail is a mail of which only a tombstone is left.
type DeletedMail struct {
	message.Tombstone
	Unsure bool // the filter asks about its body or headers, which are gone
}

// Misaddressed is a mail for someone else that seems to have been meant for the claim's recipient.
type Misaddressed struct {
	*message.Summary
	Reason phrase.Text // from MisaddressReason
}

func (t Target) name() phrase.Text {
	switch {
	case t.IsInbox:
		return phrase.Sprintf("this inbox")
	case t.Recipient != "":
		return phrase.Bare(phrase.Filter, t.Recipient)
	case t.Run != "":
		return phrase.Sprintf("run %s", t.Run)
	}
	return phrase.Sprintf("this filter")
}
