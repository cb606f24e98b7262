package match

import "time"

// DatedSince holds when the Date header, read in its own time zone, names this day or a later one. day is a midnight
// in UTC. A mail with no date counts from its arrival.
func DatedSince(day time.Time) Term {
	term := Is("dated "+day.Format(time.DateOnly)+" or later", func(m *Mail) bool {
		date, ok := m.Head().Date()
		if !ok {
			date = m.ReceivedAt.UTC()
		}
		return !time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, time.UTC).Before(day)
	})
	term.opens = true
	return term
}
