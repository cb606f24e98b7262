package message

import (
	"slices"
	"time"
)

// Release is one attempt to send a stored mail on to the relay server.
type Release struct {
	ID      int64
	At      time.Time // when it began
	To      []string
	Server  string // host:port
	Outcome ReleaseOutcome
	Reason  string // the server's reply or the connection's error, unless the mail was sent
}

// ReleaseOutcome says whether the relay server has the mail.
type ReleaseOutcome string

// The outcomes of a release.
const (
	ReleaseSending ReleaseOutcome = "sending"
	ReleaseSent    ReleaseOutcome = "sent"
	ReleaseFailed  ReleaseOutcome = "failed"  // nobody got the mail
	ReleaseUnknown ReleaseOutcome = "unknown" // the connection broke or catcher stopped before the server's last reply
)

// IsFor reports whether address is one of the release's recipients.
func (r Release) IsFor(address string) bool {
	return slices.ContainsFunc(r.To, func(to string) bool { return CanonicalAddress(to) == CanonicalAddress(address) })
}
