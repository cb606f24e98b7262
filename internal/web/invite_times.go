package web

import (
	"fmt"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"
	"github.com/sosodev/duration"
)

const (
	dayLayout  = "Mon 2 Jan 2006"
	hourLayout = "15:04"
)

// eventTime is a time as the sender wrote it (RFC 5545 section 3.3.5), which is what someone testing an invite checks.
type eventTime struct {
	clock  time.Time // zero for no time
	zone   string    // empty for a floating time
	allDay bool
}

func parseEventTime(event *ics.VEvent, name ics.ComponentProperty) (eventTime, error) {
	property := event.GetProperty(name)
	if property == nil {
		return eventTime{}, fmt.Errorf("the event has no %s", name)
	}
	written, isUTC := strings.CutSuffix(property.Value, "Z")
	t := eventTime{
		zone:   strings.Join(property.ICalParameters["TZID"], ""),
		allDay: !strings.Contains(written, "T"),
	}
	if isUTC {
		t.zone = "UTC"
	}
	layout := "20060102T150405"
	if t.allDay {
		layout = "20060102"
	}
	var err error
	t.clock, err = time.Parse(layout, written)
	if err != nil {
		return eventTime{}, fmt.Errorf("%s %.60q is not a time such as 20270105T140000Z", name, property.Value)
	}
	return t, nil
}

// eventEnd returns the zero time for an event that has neither DTEND nor DURATION.
func eventEnd(event *ics.VEvent, start eventTime) (eventTime, error) {
	if event.HasProperty(ics.ComponentPropertyDtEnd) {
		end, err := parseEventTime(event, ics.ComponentPropertyDtEnd)
		if err == nil && end.zone == start.zone && end.clock.Before(start.clock) {
			return eventTime{}, fmt.Errorf("DTEND %s is before the start", eventValue(event, ics.ComponentPropertyDtEnd))
		}
		return end, err
	}
	if !event.HasProperty(ics.ComponentPropertyDuration) {
		return eventTime{}, nil
	}
	written := eventValue(event, ics.ComponentPropertyDuration)
	length, err := duration.Parse(strings.TrimPrefix(written, "+"))
	// RFC 5545 section 3.3.6 leaves out the years and months of ISO 8601.
	if err != nil || length.Negative || length.Years != 0 || length.Months != 0 {
		return eventTime{}, fmt.Errorf("DURATION %.60q is not a length such as PT1H30M or P3D", written)
	}
	end := start
	end.clock = start.clock.Add(length.ToTimeDuration())
	return end, nil
}

func (t eventTime) day() string  { return t.clock.Format(dayLayout) }
func (t eventTime) hour() string { return t.clock.Format(hourLayout) }

func (t eventTime) String() string {
	return strings.TrimSpace(t.day() + ", " + t.hour() + " " + t.zone)
}

func formatRange(start, end eventTime) string {
	lastDay := end.clock.AddDate(0, 0, -1) // the end of an all-day event is the day after it
	switch {
	case start.allDay && lastDay.After(start.clock):
		return start.day() + " – " + lastDay.Format(dayLayout)
	case start.allDay:
		return start.day() + ", all day"
	case end.clock.IsZero():
		return start.String()
	case end.zone == start.zone && end.day() == start.day():
		return strings.TrimSpace(start.day() + ", " + start.hour() + "–" + end.hour() + " " + start.zone)
	}
	return start.String() + " – " + end.String()
}
