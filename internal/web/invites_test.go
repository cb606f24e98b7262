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
		"DTSTART:soon": "",
	} {
		mail := "Content-Type: text/calendar\n\nBEGIN:VCALENDAR\nMETHOD:CANCEL\nBEGIN:VEVENT\nSUMMARY:Plan\\, then ship\n" + times + "\nEND:VEVENT\nEND:VCALENDAR\n"
		got := invites(message.Parse([]byte(strings.ReplaceAll(mail, "\n", "\r\n"))))
		if len(got) != 1 || got[0].When != want || got[0].Title != "Plan, then ship" || got[0].Kind != "Cancelled" {
			t.Errorf("%q: got %+v, want %q", times, got, want)
		}
	}
}
