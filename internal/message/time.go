package message

import "time"

// Time is written in JSON as RFC 3339 in UTC, always with milliseconds.
type Time struct{ time.Time }

// Now returns the current time, at the precision that we store.
func Now() time.Time { return time.UnixMilli(time.Now().UnixMilli()) }

// Optional returns nil for the zero time.
func Optional(t time.Time) *Time {
	if t.IsZero() {
		return nil
	}
	return &Time{t}
}

const timeLayout = "2006-01-02T15:04:05.000Z"

func (t Time) String() string { return t.UTC().Format(timeLayout) }

// MarshalJSON implements json.Marshaler.
func (t Time) MarshalJSON() ([]byte, error) {
	quoted := make([]byte, 0, len(timeLayout)+2)
	quoted = append(quoted, '"')
	quoted = t.UTC().AppendFormat(quoted, timeLayout)
	return append(quoted, '"'), nil
}
