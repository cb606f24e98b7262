package match

import (
	"slices"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// HasHeader holds when the mail has a header of this name.
func HasHeader(name string) Term {
	return headerTerm(name, "", headerToken(name), func(string) bool { return true })
}

// HeaderIs holds when a header of this name has this value.
func HeaderIs(name, value string) Term {
	want := fold.Words(value)
	fits := func(got string) bool { return fold.Words(got) == want }
	return headerTerm(name, value, headerToken(name)+want, fits)
}

// HeaderIncludes holds when a header of this name has text in it.
func HeaderIncludes(name, text string) Term {
	want := fold.Words(text)
	fits := func(got string) bool { return strings.Contains(fold.Words(got), want) }
	return headerTerm(name, text, headerToken(name), fits)
}

func headerTerm(name, value, token string, fits func(value string) bool) Term {
	header := phrase.Bare(phrase.Filter, name)
	wanted := header
	if value != "" {
		wanted = phrase.Sprintf("%s: %s", header, phrase.Bare(phrase.FilterHeader, value))
	}
	return newLeaf(Hints{IndexToken: token}, leaf{
		needs: PartHead,
		label: phrase.Sprintf(`header "%s"`, wanted),
		holds: func(m *Mail) bool { return slices.ContainsFunc(m.Head.Values(name), fits) },
		whyNot: func(m *Mail) phrase.Text {
			got := m.Head.Values(name)
			if len(got) == 0 {
				return phrase.Sprintf(`it has no header "%s"`, wanted)
			}
			return phrase.Sprintf(`its %s header is %s, and "%s" was wanted`, header, phrase.QuotedList(phrase.Header, got), wanted)
		},
	})
}

func headerToken(name string) string { return "header:" + fold.Case(name) + ":" }

// DatedSince holds when the Date header, read in its own time zone, names this day or a later one. day is a midnight
// in UTC. A mail with no date counts from its arrival.
func DatedSince(day time.Time) Term {
	return property(phrase.Sprintf("dated %s or later", day.Format(time.DateOnly)), PartHead, func(m *Mail) bool {
		date, ok := m.Head.Date()
		if !ok {
			date = m.ReceivedAt.UTC()
		}
		midnight := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, time.UTC)
		return !midnight.Before(day)
	})
}
