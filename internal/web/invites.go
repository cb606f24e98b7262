package web

import (
	"cmp"
	"slices"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/web/templates"
)

const (
	maxInvites       = 3
	maxCalendarBytes = 1 << 20
)

var methodLabels = map[string]string{"REQUEST": "Invitation", "CANCEL": "Cancelled", "REPLY": "Reply"}

// invites reads a mail's first calendar events. One that cannot be read is still there as an attachment.
func invites(mail *message.Parsed) (found []templates.Invite) {
	for _, part := range mail.Attachments {
		isCalendar := part.ContentType == "text/calendar" || strings.HasSuffix(strings.ToLower(part.Filename), ".ics")
		if !isCalendar || len(part.Encoded()) > maxCalendarBytes {
			continue
		}
		calendar, err := ics.ParseCalendar(strings.NewReader(strings.TrimSpace(part.Text())))
		if err != nil {
			continue
		}
		for _, event := range calendar.Events() {
			// Senders commonly add the same event twice: as a body, and as a file.
			next := invite(event, method(calendar))
			if !slices.Contains(found, next) && len(found) < maxInvites {
				found = append(found, next)
			}
		}
	}
	return found
}

func method(calendar *ics.Calendar) string {
	for _, property := range calendar.CalendarProperties {
		if property.IANAToken == string(ics.PropertyMethod) {
			return strings.ToUpper(property.Value)
		}
	}
	return ""
}

func invite(event *ics.VEvent, method string) templates.Invite {
	value := func(name ics.ComponentProperty) string {
		if property := event.GetProperty(name); property != nil {
			return property.Value
		}
		return ""
	}
	people := func(name ics.ComponentProperty) string {
		var addresses []string
		for _, person := range event.GetProperties(name) {
			afterScheme := strings.IndexByte(person.Value, ':') + 1 // the value is mailto:ADDRESS
			addresses = append(addresses, person.Value[afterScheme:])
		}
		return strings.Join(addresses, ", ")
	}
	start := parseEventTime(event.GetProperty(ics.ComponentPropertyDtStart))
	end := parseEventTime(event.GetProperty(ics.ComponentPropertyDtEnd))
	return templates.Invite{
		Kind:      cmp.Or(methodLabels[method], "Event"),
		Title:     value(ics.ComponentPropertySummary),
		Location:  value(ics.ComponentPropertyLocation),
		Rule:      value(ics.ComponentPropertyRrule),
		Organizer: people(ics.ComponentPropertyOrganizer),
		Attendees: people(ics.ComponentPropertyAttendee),
		Day:       start.clock,
		When:      formatRange(start, end),
	}
}

const (
	dayLayout  = "Mon 2 Jan 2006"
	hourLayout = "15:04"
)

// eventTime is a time as the sender wrote it (RFC 5545 section 3.3.5), which is what someone testing an invite checks.
type eventTime struct {
	clock  time.Time // zero if the time is missing or malformed
	zone   string    // empty for a floating time
	allDay bool
}

func parseEventTime(property *ics.IANAProperty) eventTime {
	if property == nil {
		return eventTime{}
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
	t.clock, _ = time.Parse(layout, written)
	return t
}

func (t eventTime) day() string  { return t.clock.Format(dayLayout) }
func (t eventTime) hour() string { return t.clock.Format(hourLayout) }

func (t eventTime) String() string {
	return strings.TrimSpace(t.day() + ", " + t.hour() + " " + t.zone)
}

func formatRange(start, end eventTime) string {
	lastDay := end.clock.AddDate(0, 0, -1) // the end of an all-day event is the day after it
	switch {
	case start.clock.IsZero():
		return ""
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
