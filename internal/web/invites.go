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
	mostInvites     = 3
	largestCalendar = 1 << 20
)

// invites reads a mail's first calendar events. One that cannot be read is still there as an attachment.
func invites(mail *message.Parsed) (found []templates.Invite) {
	for _, part := range mail.Attachments {
		isCalendar := part.ContentType == "text/calendar" || strings.HasSuffix(strings.ToLower(part.Filename), ".ics")
		if !isCalendar || len(part.Encoded()) > largestCalendar {
			continue
		}
		calendar, err := ics.ParseCalendar(strings.NewReader(strings.TrimSpace(part.Text())))
		if err != nil {
			continue
		}
		for _, event := range calendar.Events() {
			// Senders commonly add the same event twice: as a body, and as a file.
			if next := invite(event, method(calendar)); !slices.Contains(found, next) && len(found) < mostInvites {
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
			addresses = append(addresses, person.Value[strings.IndexByte(person.Value, ':')+1:])
		}
		return strings.Join(addresses, ", ")
	}
	start, end := readMoment(event.GetProperty(ics.ComponentPropertyDtStart)), readMoment(event.GetProperty(ics.ComponentPropertyDtEnd))
	return templates.Invite{
		Kind:  cmp.Or(map[string]string{"REQUEST": "Invitation", "CANCEL": "Cancelled", "REPLY": "Reply"}[method], "Event"),
		Title: value(ics.ComponentPropertySummary), Location: value(ics.ComponentPropertyLocation), Rule: value(ics.ComponentPropertyRrule),
		Organizer: people(ics.ComponentPropertyOrganizer), Attendees: people(ics.ComponentPropertyAttendee),
		Day: start.clock, When: start.until(end),
	}
}

// moment is a time as the sender wrote it (RFC 5545 section 3.3.5), which is what someone testing an invite checks.
type moment struct {
	clock  time.Time
	zone   string // empty for a floating time
	allDay bool
}

func readMoment(property *ics.IANAProperty) (m moment) {
	if property == nil {
		return m
	}
	written, utc := strings.CutSuffix(property.Value, "Z")
	if m.zone = strings.Join(property.ICalParameters["TZID"], ""); utc {
		m.zone = "UTC"
	}
	layout := "20060102T150405"
	if m.allDay = !strings.Contains(written, "T"); m.allDay {
		layout = "20060102"
	}
	m.clock, _ = time.Parse(layout, written)
	return m
}

func (m moment) until(end moment) string {
	const day, hour = "Mon 2 Jan 2006", "15:04"
	whole := func(m moment) string { return strings.TrimSpace(m.clock.Format(day+", "+hour) + " " + m.zone) }
	last := end.clock.AddDate(0, 0, -1) // the end of an all-day event is the day after it
	switch {
	case m.clock.IsZero():
		return ""
	case m.allDay && last.After(m.clock):
		return m.clock.Format(day) + " – " + last.Format(day)
	case m.allDay:
		return m.clock.Format(day) + ", all day"
	case end.clock.IsZero():
		return whole(m)
	case end.zone == m.zone && end.clock.Format(day) == m.clock.Format(day):
		return strings.TrimSpace(m.clock.Format(day+", "+hour) + "–" + end.clock.Format(hour) + " " + m.zone)
	}
	return whole(m) + " – " + whole(end)
}
