// Package fault describes the ways in which a test can ask SMTP to misbehave.
package fault

import "time"

// Action is what SMTP does to a recipient or a mail: wait for Delay, then hang up, or refuse with Reply, or accept.
// The zero value does nothing.
type Action struct {
	ID    string // of the fault that asks for it
	Reply int
	Delay time.Duration
	Drop  bool
}
