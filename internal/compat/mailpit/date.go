package mailpit

import (
	"strings"
	"time"
	_ "time/tzdata" // the image has no zone files

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/match"
)

// A date in a search is a day, then optionally a time, then optionally an offset. Where the year comes last, the
// month comes first, as in Mailpit.
var (
	dayLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "1/2/2006", "1/2/06", "1.2.2006",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006",
		"Mon 2 Jan 2006", "Mon Jan 2 2006", "2006-1", "2006/1", "2006",
		"20060102150405", "Mon Jan 2 15:04:05 2006", // these two include the time
	}
	clockLayouts  = []string{"", " 15:04:05", " 15:04", "T15:04:05", "T15:04", " 3:04:05 PM", " 3:04 PM", " 3:04PM"}
	offsetLayouts = []string{"", "Z07:00", " Z07:00", " -0700", " GMT-0700"}
)

// parseDate refuses what it cannot read. Mailpit drops such a term, which turns a delete of old mail into one of all.
func parseDate(word match.Word, zone string) (time.Time, error) {
	if at, err := match.ParseTime(word.Prefix, word.Text); err == nil {
		return at, nil
	}
	location, err := loadZone(zone)
	if err != nil {
		return time.Time{}, err
	}
	at, ok := parseLocalDate(word.Text, location)
	if !ok || at.Year() < 1970 {
		const notDate = `%s:%.60q is not a date such as 2025-01-31 or "2025/01/31 14:30".`
		return time.Time{}, wire.BadRequest(notDate, word.Prefix, word.Text)
	}
	return at, nil
}

func loadZone(name string) (*time.Location, error) {
	if name == "" {
		return time.Local, nil
	}
	location, err := time.LoadLocation(name)
	if err != nil {
		return nil, wire.BadRequest("tz %.60q is not a time zone such as Europe/Paris.", name)
	}
	return location, nil
}

// parseLocalDate reads a date in location, unless the date has an offset of its own.
func parseLocalDate(text string, location *time.Location) (time.Time, bool) {
	text = strings.ToUpper(strings.ReplaceAll(text, ", ", " "))
	text = strings.TrimSpace(text)
	if strings.HasSuffix(text, " UTC") || strings.HasSuffix(text, " GMT") {
		text = text[:len(text)-len("UTC")] + "Z"
	}
	for _, offset := range offsetLayouts {
		for _, clock := range clockLayouts {
			if clock == "" && offset != "" {
				continue
			}
			for _, day := range dayLayouts {
				if at, err := time.ParseInLocation(day+clock+offset, text, location); err == nil {
					return at, true
				}
			}
		}
	}
	return time.Time{}, false
}
