package match

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/phrase"
	"github.com/catcher-mail/catcher/internal/problem"
)

// isoTime is ISO 8601 as languages print it. A space before the offset is a + that a query string has swallowed,
// or Go's and Ruby's default format.
var isoTime = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:[.,]\d+)?)?(?: ?(Z|UTC|GMT)| ?([-+ ])(\d\d):?(\d\d)?(?: [A-Z]+)?)?)?$`)
})

// ParseTime reads a moment that names its time zone, or a Unix time in seconds or milliseconds, to the millisecond.
func ParseTime(field, value string) (time.Time, error) {
	text := strings.TrimSpace(value)
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && len(text) == 10 {
		return time.Unix(n, 0), nil
	} else if err == nil && len(text) == 13 {
		return time.UnixMilli(n), nil
	}
	// A zone's name could mean several offsets, and Go reads one that it does not know as UTC.
	for _, layout := range []string{time.RFC1123Z, http.TimeFormat, "Mon, 2 Jan 2006 15:04:05 -0700"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	if part := isoTime().FindStringSubmatch(strings.ToUpper(text)); part != nil {
		date, clock, seconds, utc, sign, hours, minutes := part[1], part[2], part[3], part[4], part[5], part[6], part[7]
		if utc == "" && sign == "" {
			return time.Time{}, problem.Invalid("bad_time",
				"%s %s has no time zone, so it could be any of several moments: write it like 2027-01-02T15:04:05Z or 2027-01-02T16:04:05+01:00.",
				field, phrase.Quote(value))
		}
		zone := "Z"
		if sign != "" {
			zone = strings.Replace(sign, " ", "+", 1) + hours + ":" + (minutes + "00")[:2]
		}
		if seconds == "" {
			seconds = ":00"
		}
		if t, err := time.Parse(time.RFC3339, date+"T"+clock+seconds+zone); err == nil {
			return time.UnixMilli(t.UnixMilli()), nil
		}
	}
	return time.Time{}, problem.Invalid("bad_time", "%s %s is not a time: write it like 2027-01-02T15:04:05Z.", field, phrase.Quote(value))
}
