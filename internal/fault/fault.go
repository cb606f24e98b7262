// Package fault describes the ways in which a test can ask SMTP to misbehave.
package fault

import "time"

// Action is what SMTP does to a recipient: wait for Delay, then hang up, or refuse with Reply, or accept.
type Action struct {
	Reply int
	Delay time.Duration
	Drop  bool
}
