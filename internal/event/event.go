// Package event tells live views what has changed.
package event

import (
	"sync"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/wake"
)

// Type says what happened.
type Type string

// New mail is read from the database, so none is ever missed. The other events are kept briefly, in a Log.
const (
	Message  Type = "message"  // Message came
	Deleted  Type = "deleted"  // IDs are gone
	Read     Type = "read"     // IDs were marked read or unread
	Tagged   Type = "tagged"   // IDs have other tags
	Released Type = "released" // a release of IDs to the relay server began or ended
	Claim    Type = "claim"    // a claim ended or was released; IDs has its mail, if it got one
	Attempt  Type = "attempt"  // a delivery was refused or broke off
	Run      Type = "run"      // Run or one of its inboxes was made, changed or deleted
	Fault    Type = "fault"    // a fault was set, applied or ended
	Resync   Type = "resync"   // too much changed to list: read everything again
)

// Event is something that happened.
type Event struct {
	Type    Type
	Message *message.Summary
	IDs     []string
	Run     string
	Attempt *message.Attempt // of an Attempt
	Emptied bool             // of a Resync: all mail was deleted
}

// MaxIDs is the most mails that one event names. An event for more becomes a Resync.
const MaxIDs = 1000

const keptEvents = 256

// Log holds the latest events. A reader that falls further behind gets a Resync. It is safe for concurrent use.
type Log struct {
	hub   *wake.Hub
	topic string

	mu     sync.Mutex
	count  int
	latest [keptEvents]Event
}

// NewLog makes a log that wakes a topic for each event.
func NewLog(hub *wake.Hub, topic string) *Log { return &Log{hub: hub, topic: topic} }

// Announce adds an event.
func (l *Log) Announce(e Event) {
	if len(e.IDs) > MaxIDs {
		e = Event{Type: Resync}
	}
	l.mu.Lock()
	l.latest[l.count%keptEvents] = e
	l.count++
	l.mu.Unlock()
	l.hub.Wake(l.topic)
}

// AnnounceMail adds an event about some mails, if there are any.
func (l *Log) AnnounceMail(what Type, ids []string) {
	if len(ids) > 0 {
		l.Announce(Event{Type: what, IDs: ids})
	}
}

// AnnounceRun adds an event about a run, if one is named.
func (l *Log) AnnounceRun(id string) {
	if id != "" {
		l.Announce(Event{Type: Run, Run: id})
	}
}

// Count is how many events there have been.
func (l *Log) Count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.count
}

// Since returns the events that follow the first seen, and the count to pass next time.
func (l *Log) Since(seen int) (events []Event, count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.count-seen > keptEvents {
		return []Event{{Type: Resync}}, l.count
	}
	for i := seen; i < l.count; i++ {
		events = append(events, l.latest[i%keptEvents])
	}
	return events, l.count
}
