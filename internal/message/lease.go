package message

import (
	"slices"
)

// LeasedCopy says which lease owns one recipient's copy of a mail, or of a failed attempt.
type LeasedCopy struct {
	Recipient string `json:"recipient"`      // in canonical form
	Inbox     int64  `json:"inbox"`          // the lease's ID
	Late      bool   `json:"late,omitempty"` // the lease had ended by the commit
}

// LeasedCopies has an entry for each recipient that was leased.
type LeasedCopies []LeasedCopy

// OwnedByOther reports whether a recipient's copy belongs to a lease other than this inbox.
func (copies LeasedCopies) OwnedByOther(recipient string, inbox int64) bool {
	return slices.ContainsFunc(copies, func(c LeasedCopy) bool { return c.Recipient == recipient && c.Inbox != inbox })
}

// Acceptances say when each canonical recipient of a delivery was accepted, as a serial of the store. Inboxes' IDs are
// serials too, so this tells under which lease that was. A recipient that is not listed was accepted at the commit.
type Acceptances map[string]int64
