package web

import (
	"fmt"
	"strings"

	ics "github.com/arran4/golang-ical"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/web/templates"
)

const maxCalendarBytes = 1 << 20

// invites returns a mail's calendar events. Senders commonly add the same one twice: as a body, and as a file.
func invites(mail *message.Parsed) []templates.Invite {
	var found []templates.Invite
	seen := map[templates.Invite]bool{}
	for _, part := range mail.Attachments {
		if part.ContentType != "text/calendar" && !strings.HasSuffix(strings.ToLower(part.Filename), ".ics") {
			continue
		}
		for _, invite := range readCalendar(part) {
			if !seen[invite] {
				seen[invite] = true
				found = append(found, invite)
			}
		}
	}
	return found
}

func readCalendar(part *message.Part) []templates.Invite {
	if part.Size() > maxCalendarBytes {
		return unreadableCalendar("It is over 1 MB, so its events are not shown.")
	}
	calendar, err := ics.ParseCalendar(strings.NewReader(strings.TrimSpace(part.Text())))
	if err != nil {
		return unreadableCalendar(fmt.Sprintf("It cannot be read: %v.", err))
	}
	if len(calendar.Components) == 0 {
		return unreadableCalendar("It has no event.")
	}
	var events []templates.Invite
	for _, event := range calendar.Events() {
		events = append(events, readEvent(event, method(calendar)))
	}
	return events
}

func unreadableCalendar(reason string) []templates.Invite {
	return []templates.Invite{{Title: "Calendar file", Kind: "Not shown", Problem: reason}}
}

func method(calendar *ics.Calendar) string {
	for _, property := range calendar.CalendarProperties {
		if property.IANAToken == string(ics.PropertyMethod) {
			return strings.ToUpper(property.Value)
		}
	}
	return ""
}

func readEvent(event *ics.VEvent, method string) templates.Invite {
	kind := eventKind(event, method)
	invite := templates.Invite{
		Kind:      kind,
		IsOff:     kind == "Cancelled" || kind == "Declined",
		Title:     eventValue(event, ics.ComponentPropertySummary),
		Location:  eventValue(event, ics.ComponentPropertyLocation),
		Rule:      eventValue(event, ics.ComponentPropertyRrule),
		Organizer: eventPeople(event, ics.ComponentPropertyOrganizer),
		Attendees: eventPeople(event, ics.ComponentPropertyAttendee),
	}
	// RFC 5546 section 3.2: a reply or a cancellation need not repeat the time.
	if (method == "REPLY" || method == "CANCEL") && !event.HasProperty(ics.ComponentPropertyDtStart) {
		return invite
	}
	start, err := parseEventTime(event, ics.ComponentPropertyDtStart)
	if err != nil {
		invite.Problem = fmt.Sprintf("The start is unknown: %v.", err)
		return invite
	}
	invite.Day = start.clock
	end, err := eventEnd(event, start)
	if err != nil {
		invite.Problem = fmt.Sprintf("The end is unknown: %v.", err)
	}
	invite.When = formatRange(start, end)
	return invite
}

var replyLabels = map[string]string{
	"ACCEPTED": "Accepted", "DECLINED": "Declined", "TENTATIVE": "Tentatively accepted", "DELEGATED": "Delegated",
}

func eventKind(event *ics.VEvent, method string) string {
	status := strings.ToUpper(eventValue(event, ics.ComponentPropertyStatus))
	switch {
	case method == "REPLY":
		return replyKind(event)
	case method == "CANCEL", status == "CANCELLED":
		return "Cancelled"
	case status == "TENTATIVE":
		return "Tentative"
	case method == "REQUEST":
		return "Invitation"
	}
	return "Event"
}

// replyKind returns the answer of the attendee who replies (RFC 5546 section 3.2.3).
func replyKind(event *ics.VEvent) string {
	for _, attendee := range event.Attendees() {
		if label, ok := replyLabels[strings.ToUpper(string(attendee.ParticipationStatus()))]; ok {
			return label
		}
	}
	return "Reply"
}

func eventValue(event *ics.VEvent, name ics.ComponentProperty) string {
	if property := event.GetProperty(name); property != nil {
		return property.Value
	}
	return ""
}

func eventPeople(event *ics.VEvent, name ics.ComponentProperty) string {
	var addresses []string
	for _, person := range event.GetProperties(name) {
		afterScheme := strings.IndexByte(person.Value, ':') + 1 // the value is mailto:ADDRESS
		addresses = append(addresses, person.Value[afterScheme:])
	}
	return strings.Join(addresses, ", ")
}
