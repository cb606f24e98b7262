package message

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
)

// maxDateBytes is far longer than any real date.
const maxDateBytes = 200

var (
	dayLayouts = []string{
		"2 Jan 2006 ", "2 Jan 06 ", "2 January 2006 ", "2-Jan-2006 ", "Jan 2 2006 ", "January 2 2006 ",
		"2006-01-02 ", "2006-01-02T", "2006/01/02 ",
	}
	clockLayouts = []string{"15:4:5", "15:4", "15.04.05", "3:04:05 PM", "3:04 PM"}
)

// Date returns the time in the Date header, if one can be read. A time with no zone, or an unknown one, is UTC.
func (h Head) Date() (time.Time, bool) {
	value := h.Get("Date")
	value = strings.ToUpper(value[:min(len(value), maxDateBytes)])
	fields := strings.FieldsFunc(value, func(r rune) bool { return r == ' ' || r == '\t' || r == ',' })

	// The weekday and the zone come in many spellings and places, so they are taken out first.
	var kept []string
	zone := ""
	for _, field := range fields {
		if field[0] == '(' {
			break
		}
		offset, isZone := zoneOffset(field)
		isNumeric := strings.ContainsAny(field, "+-")
		switch {
		case isZone && (zone == "" || isNumeric): // a number is more exact than a name
			zone = offset
		case !isZone && !isWeekday(field):
			kept = append(kept, field)
		}
	}
	date, ok := parseDate(strings.Join(kept, " "), zone)
	year := date.UTC().Year()
	if !ok || year < 1 || year > 9999 { // RFC 3339, in which the API shows it, has no other years
		return time.Time{}, false
	}
	return date, true
}

func parseDate(text, zone string) (time.Time, bool) {
	if zone == "" {
		zone = "+0000"
	}
	for _, day := range dayLayouts {
		for _, clock := range clockLayouts {
			if t, err := time.Parse(day+clock+" -0700", text+" "+zone); err == nil {
				return t, true
			}
		}
	}
	if t, err := time.Parse(time.RFC3339, strings.Replace(text, " ", "T", 1)); err == nil {
		return t, true
	}
	t, err := time.Parse("Jan 2 15:04:05 2006 -0700", text+" "+zone) // C's asctime
	return t, err == nil
}

var (
	numericZone = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?$`)
	})
	// RFC 5322 section 4.3, and the unambiguous names that date libraries print.
	zoneHours = map[string]int{
		"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
		"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9,
	}
)

// zoneOffset turns a zone into the form -0700.
func zoneOffset(field string) (string, bool) {
	if strings.ContainsAny(field, "+-") {
		return numericOffset(field)
	}
	if hours, ok := zoneHours[field]; ok {
		return fmt.Sprintf("%+03d00", hours), true
	}
	return "+0000", isZoneName(field)
}

// numericOffset reads a zone such as +2, -07:00 or GMT+0530.
func numericOffset(field string) (string, bool) {
	m := numericZone().FindStringSubmatch(field)
	if m == nil {
		return "", false
	}
	sign, hours, minutes := m[1], m[2], cmp.Or(m[3], "00")
	if len(hours) == 1 {
		hours = "0" + hours
	}
	return sign + hours + minutes, true
}

// isZoneName reports whether an upper-case word looks like a zone's name, such as GMT or AEST.
func isZoneName(field string) bool {
	switch field {
	case "Z", "UTC":
		return true
	case "OCT", "SAT":
		return false
	}
	return len(field) <= 5 && strings.HasSuffix(field, "T") && strings.Trim(field, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

func isWeekday(field string) bool {
	switch field[:min(len(field), 3)] {
	case "MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN":
		return true
	}
	return false
}
