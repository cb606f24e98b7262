package imap

import (
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/catcher-mail/catcher/internal/match"
)

func (s *session) Search(kind imapserver.NumKind, criteria *imap.SearchCriteria, _ *imap.SearchOptions) (*imap.SearchData, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A test searches as soon as its mail is sent, with no NOOP between.
	if err := s.refresh(); err != nil {
		return nil, err
	}
	box := s.selected
	c := box.condition(criteria)
	var places []int
	for place, entry := range box.Entries {
		if !entry.Removed && c.holds(place) {
			places = append(places, place)
		}
	}
	if len(c.terms) > 0 {
		var err error
		if places, err = box.Narrow(s.ctx, places, match.And(c.terms...)); err != nil {
			return nil, s.failed(err)
		}
	}

	data := &imap.SearchData{Count: uint32(len(places))}
	var numbers imap.SeqSet
	var uids imap.UIDSet
	for i, place := range places {
		if kind == imapserver.NumKindUID {
			data.Max = uint32(box.Entries[place].Seq)
			uids.AddNum(imap.UID(data.Max))
		} else {
			data.Max = uint32(place + 1)
			numbers.AddNum(data.Max)
		}
		if i == 0 {
			data.Min = data.Max
		}
	}
	if data.All = numbers; kind == imapserver.NumKindUID {
		data.All = uids
	}
	return data, nil
}

// condition is a search in two halves, which must both hold: what numbers and flags settle, and what needs the mail.
type condition struct {
	tests []func(place int) bool
	terms []match.Term
}

func (c condition) holds(place int) bool {
	for _, test := range c.tests {
		if !test(place) {
			return false
		}
	}
	return true
}

func (box *selection) condition(criteria *imap.SearchCriteria) condition {
	c := condition{terms: contentTerms(criteria)}
	within := func(set imap.NumSet) {
		stretches := box.stretches(set)
		c.tests = append(c.tests, func(place int) bool {
			return slices.ContainsFunc(stretches, func(s stretch) bool { return s.start <= place && place < s.end })
		})
	}
	for _, set := range criteria.SeqNum {
		within(set)
	}
	for _, set := range criteria.UID {
		within(set)
	}
	for _, flag := range criteria.Flag {
		c.tests = append(c.tests, func(place int) bool { return has(box.Entries[place], flag) })
	}
	for _, flag := range criteria.NotFlag {
		c.tests = append(c.tests, func(place int) bool { return !has(box.Entries[place], flag) })
	}
	for _, criteria := range criteria.Not {
		if not := box.condition(&criteria); len(not.terms) == 0 {
			c.tests = append(c.tests, func(place int) bool { return !not.holds(place) })
		} else {
			c.terms = append(c.terms, match.Not(box.term(not)))
		}
	}
	for _, pair := range criteria.Or {
		if a, b := box.condition(&pair[0]), box.condition(&pair[1]); len(a.terms)+len(b.terms) == 0 {
			c.tests = append(c.tests, func(place int) bool { return a.holds(place) || b.holds(place) })
		} else {
			c.terms = append(c.terms, match.Or(box.term(a), box.term(b)))
		}
	}
	return c
}

// term makes one term of both halves.
func (box *selection) term(c condition) match.Term {
	if len(c.tests) == 0 {
		return match.And(c.terms...)
	}
	return match.And(append(c.terms, match.Is("numbered and flagged as asked", func(m *match.Mail) bool {
		place, ok := box.Place(m.Seq)
		return ok && c.holds(place)
	}))...)
}

func contentTerms(criteria *imap.SearchCriteria) (terms []match.Term) {
	add := func(asked bool, term match.Term) {
		if asked {
			terms = append(terms, term)
		}
	}
	add(!criteria.Since.IsZero(), match.ReceivedSince(criteria.Since))
	add(!criteria.Before.IsZero(), match.Not(match.ReceivedSince(criteria.Before)))
	add(!criteria.SentSince.IsZero(), match.DatedSince(criteria.SentSince))
	add(!criteria.SentBefore.IsZero(), match.Not(match.DatedSince(criteria.SentBefore)))
	add(criteria.Larger > 0, match.Is("larger", func(m *match.Mail) bool { return m.CRLFSize() > criteria.Larger }))
	add(criteria.Smaller > 0, match.Is("smaller", func(m *match.Mail) bool { return m.CRLFSize() < criteria.Smaller }))
	for _, header := range criteria.Header {
		terms = append(terms, headerTerm(header.Key, header.Value))
	}
	for _, text := range criteria.Body {
		add(text != "", match.Body.Includes(text))
	}
	for _, text := range criteria.Text {
		add(text != "", match.Anywhere(text))
	}
	return terms
}

// headerTerm prefers the fields that the summary and the index have.
func headerTerm(name, text string) match.Term {
	field, indexed := map[string]match.Field{
		"subject": match.Subject, "from": match.HeaderFrom, "to": match.HeaderTo, "cc": match.HeaderCc, "bcc": match.Blind,
		"message-id": match.MessageID,
	}[strings.ToLower(name)]
	if strings.EqualFold(name, "message-id") {
		text = strings.Trim(text, "<> ")
	}
	switch {
	case text == "":
		return match.HasHeader(name)
	case indexed:
		return field.Includes(text)
	}
	return match.HeaderIncludes(name, text)
}
