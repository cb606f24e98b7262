package store

import "time"

// quietAfterMail is how long a closed address waits for another mail once a late one has come.
const quietAfterMail = 500 * time.Millisecond

// Inbox is one test's use of an address.
type Inbox struct {
	ID           Serial
	Address      string // canonical
	Run          string
	Key          string // the Idempotency-Key
	Label        string
	CreatedAfter int64 // the head when it was made
	CreatedAt    time.Time
	After        int64 // its cursor
	Triggers     []time.Time
	UsedAt       time.Time // kept only roughly, for retention
	EndedAt      time.Time

	// The rest is zero for a generated address.
	TTL        time.Duration
	ExpiresAt  time.Time
	Quiet      time.Duration
	Settled    bool      // a claim or expectation has passed since the lease began or was last triggered
	LateMailAt time.Time // of the last mail in the quiet time
}

// IsLease reports whether the address is a fixed one that is held for a time.
func (i Inbox) IsLease() bool { return i.TTL > 0 }

// IsLive reports whether the inbox has neither been ended nor expired.
func (i Inbox) IsLive(now time.Time) bool {
	return i.EndedAt.IsZero() && (!i.IsLease() || now.Before(i.ExpiresAt))
}

// EndsAt is when a lease was released, or else when it expires.
func (i Inbox) EndsAt() time.Time {
	if i.EndedAt.IsZero() {
		return i.ExpiresAt
	}
	return i.EndedAt
}

// OpensAt is when a lease's address can go to the next holder. A lease that ends unsettled may still have a mail on
// its way, so its address stays closed for the quiet time, or until shortly after that mail.
func (i Inbox) OpensAt() time.Time {
	if i.Settled || i.Quiet == 0 {
		return i.EndsAt()
	}
	quietFrom := i.EndedAt
	if quietFrom.IsZero() {
		quietFrom = i.ExpiresAt.Add(-i.TTL) // its last use
	}
	quietUntil := quietFrom.Add(i.Quiet)
	if !i.LateMailAt.IsZero() {
		// A steady stream of mail must not keep the address closed for ever.
		quietUntil = earlier(i.LateMailAt, quietUntil).Add(quietAfterMail)
	}
	if quietUntil.Before(i.EndsAt()) {
		return i.EndsAt()
	}
	return quietUntil
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// IsQuiet reports whether a lease has ended, and its address is still closed.
func (i Inbox) IsQuiet(now time.Time) bool {
	return i.IsLease() && !i.IsLive(now) && now.Before(i.OpensAt())
}

// OwnsAddress reports whether mail to the address is this inbox's. A generated address stays so after the inbox's end.
func (i Inbox) OwnsAddress(now time.Time) bool {
	return !i.IsLease() || i.IsLive(now) || i.IsQuiet(now)
}

// TriggeredAt is the time of the last trigger, or zero.
func (i Inbox) TriggeredAt() time.Time {
	if len(i.Triggers) == 0 {
		return time.Time{}
	}
	return i.Triggers[len(i.Triggers)-1]
}
