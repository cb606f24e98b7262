package web

import (
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/message"
)

func TestInvitesKeepTheirTimesAsWritten(t *testing.T) {
	for times, want := range map[string]string{
		"DTSTART:20270105T140000Z\nDTEND:20270105T150000Z":       "Tue 5 Jan 2027, 14:00–15:00 UTC",
		"DTSTART;TZID=Tokyo Standard Time:20270105T140000":       "Tue 5 Jan 2027, 14:00 Tokyo Standard Time",
		"DTSTART:20270105T230000\nDTEND:20270106T010000":         "Tue 5 Jan 2027, 23:00 – Wed 6 Jan 2027, 01:00",
		"DTSTART;VALUE=DATE:20270105\nDTEND;VALUE=DATE:20270106": "Tue 5 Jan 2027, all day",
		"DTSTART;VALUE=DATE:20270105\nDTEND;VALUE=DATE:20270108": "Tue 5 Jan 2027 – Thu 7 Jan 2027",
		"DTSTART;VALUE=DATE:20270105\nDURATION:P3D":              "Tue 5 Jan 2027 – Thu 7 Jan 2027",
		"DTSTART;VALUE=DATE:20270105\nDURATION:P1W":              "Tue 5 Jan 2027 – Mon 11 Jan 2027",
		"DTSTART:20270105T140000Z\nDURATION:+PT1H30M":            "Tue 5 Jan 2027, 14:00–15:30 UTC",
		"DTSTART:soon": "",
	} {
		mail := "Content-Type: text/calendar\n\nBEGIN:VCALENDAR\nMETHOD:CANCEL\nBEGIN:VEVENT\nSUMMARY:Plan\\, then ship\n" + times + "\nEND:VEVENT\nEND:VCALENDAR\n"
		got := invites(message.Parse([]byte(strings.ReplaceAll(mail, "\n", "\r\n"))))
		if len(got) != 1 || got[0].When != want || got[0].Title != "Plan, then ship" || got[0].Kind != "Cancelled" {
			t.Errorf("%q: got %+v, want %q", times, got, want)
		}
	}
}

func TestInvitesSayTheirStateAndWhatIsWrong(t *testing.T) {
	const start = "DTSTART:20270105T140000Z\n"
	event := func(method, lines string) string {
		return "BEGIN:VCALENDAR\nMETHOD:" + method + "\nBEGIN:VEVENT\n" + lines + "END:VEVENT\nEND:VCALENDAR\n"
	}
	tests := []struct{ calendar, kind, problem string }{
		{event("REQUEST", start), "Invitation", ""},
		{event("REQUEST", start+"STATUS:cancelled\n"), "Cancelled", ""},
		{event("PUBLISH", start+"STATUS:TENTATIVE\n"), "Tentative", ""},
		{event("REPLY", "ATTENDEE;PARTSTAT=DECLINED:mailto:a@example.com\n"), "Declined", ""},
		{event("REPLY", "ATTENDEE:mailto:a@example.com\n"), "Reply", ""},
		{event("REQUEST", ""), "Invitation", "has no DTSTART"},
		{event("REQUEST", "DTSTART:2027-01-05T14:00\n"), "Invitation", `DTSTART "2027-01-05T14:00" is not a time`},
		{event("REQUEST", start+"DTEND:later\n"), "Invitation", `DTEND "later" is not a time`},
		{event("REQUEST", start+"DTEND:20270105T130000Z\n"), "Invitation", "before the start"},
		{event("REQUEST", start+"DURATION:90\n"), "Invitation", `DURATION "90" is not a length`},
		{"BEGIN:VCALENDAR\nBEGIN:VEVENT\n" + start, "Not shown", "cannot be read"},
		{"BEGIN:VCALENDAR\nEND:VCALENDAR\n", "Not shown", "no event"},
		{"Hello", "Not shown", "cannot be read"},
		{"", "Not shown", "no event"},
	}
	for _, tt := range tests {
		got := invites(message.Parse([]byte("Content-Type: text/calendar\n\n" + tt.calendar)))
		if len(got) != 1 || got[0].Kind != tt.kind || !strings.Contains(got[0].Problem, tt.problem) || (got[0].Problem == "") != (tt.problem == "") {
			t.Errorf("%q: got %+v, want %s with %q", tt.calendar, got, tt.kind, tt.problem)
		}
	}
}
