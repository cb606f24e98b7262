package imap

import (
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/catcher-mail/catcher/internal/match"
)

func (s *session) Search(
	kind imapserver.NumKind, criteria *imap.SearchCriteria, _ *imap.SearchOptions,
) (*imap.SearchData, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A test searches as soon as its mail is sent, with no NOOP between.
	if err := s.refresh(); err != nil {
		return nil, err
	}
	selected := s.selected
	c := selected.condition(criteria)
	var indexes []int
	for index, entry := range selected.Entries.All() {
		if !entry.Removed && c.passes(index) {
			indexes = append(indexes, index)
		}
	}
	if len(c.terms) > 0 {
		matching, err := selected.Narrow(s.ctx, indexes, match.And(c.terms...))
		if err != nil {
			return nil, s.clientError(err)
		}
		indexes = matching
	}

	return selected.searchResult(kind, indexes), nil
}

func (selected *selection) searchResult(kind imapserver.NumKind, indexes []int) *imap.SearchData {
	numbers := make([]uint32, len(indexes))
	for i, index := range indexes {
		if kind == imapserver.NumKindUID {
			numbers[i] = uint32(selected.Entries.At(index).Seq)
		} else {
			numbers[i] = uint32(index + 1)
		}
	}
	data := &imap.SearchData{Count: uint32(len(numbers))}
	if len(numbers) > 0 {
		data.Min = numbers[0]
		data.Max = numbers[len(numbers)-1]
	}
	if kind == imapserver.NumKindUID {
		var uids imap.UIDSet
		for _, number := range numbers {
			uids.AddNum(imap.UID(number))
		}
		data.All = uids
	} else {
		data.All = imap.SeqSetNum(numbers...)
	}
	return data
}

// condition is a parsed search. A mail must pass all tests and match all terms.
type condition struct {
	tests []func(index int) bool // on numbers and flags, which are in memory
	terms []match.Term           // on the mail itself
}

func (c condition) passes(index int) bool {
	for _, test := range c.tests {
		if !test(index) {
			return false
		}
	}
	return true
}

func (selected *selection) condition(criteria *imap.SearchCriteria) condition {
	c := condition{terms: contentTerms(criteria)}
	addSetTest := func(set imap.NumSet) {
		ranges := selected.ranges(set)
		c.tests = append(c.tests, func(index int) bool {
			return slices.ContainsFunc(ranges, func(r indexRange) bool { return r.start <= index && index < r.end })
		})
	}
	for _, set := range criteria.SeqNum {
		addSetTest(set)
	}
	for _, set := range criteria.UID {
		addSetTest(set)
	}
	for _, flag := range criteria.Flag {
		c.tests = append(c.tests, func(index int) bool { return hasFlag(selected.Entries.At(index), flag) })
	}
	for _, flag := range criteria.NotFlag {
		c.tests = append(c.tests, func(index int) bool { return !hasFlag(selected.Entries.At(index), flag) })
	}
	for _, criteria := range criteria.Not {
		not := selected.condition(&criteria)
		if len(not.terms) == 0 {
			c.tests = append(c.tests, func(index int) bool { return !not.passes(index) })
		} else {
			c.terms = append(c.terms, match.Not(selected.term(not)))
		}
	}
	for _, pair := range criteria.Or {
		a := selected.condition(&pair[0])
		b := selected.condition(&pair[1])
		if len(a.terms)+len(b.terms) == 0 {
			c.tests = append(c.tests, func(index int) bool { return a.passes(index) || b.passes(index) })
		} else {
			c.terms = append(c.terms, match.Or(selected.term(a), selected.term(b)))
		}
	}
	return c
}

// term combines a condition's tests and terms into one term.
func (selected *selection) term(c condition) match.Term {
	if len(c.tests) == 0 {
		return match.And(c.terms...)
	}
	passesTests := match.Is("numbered and flagged as asked", func(m *match.Mail) bool {
		index, ok := selected.Index(m.Seq)
		return ok && c.passes(index)
	})
	return match.And(append(c.terms, passesTests)...)
}

func contentTerms(criteria *imap.SearchCriteria) (terms []match.Term) {
	addIf := func(asked bool, term match.Term) {
		if asked {
			terms = append(terms, term)
		}
	}
	addIf(!criteria.Since.IsZero(), match.ReceivedSince(criteria.Since))
	addIf(!criteria.Before.IsZero(), match.Not(match.ReceivedSince(criteria.Before)))
	addIf(!criteria.SentSince.IsZero(), match.DatedSince(criteria.SentSince))
	addIf(!criteria.SentBefore.IsZero(), match.Not(match.DatedSince(criteria.SentBefore)))
	addIf(criteria.Larger > 0, match.Is("larger", func(m *match.Mail) bool { return m.CRLFSize() > criteria.Larger }))
	addIf(criteria.Smaller > 0, match.Is("smaller", func(m *match.Mail) bool { return m.CRLFSize() < criteria.Smaller }))
	for _, header := range criteria.Header {
		terms = append(terms, headerTerm(header.Key, header.Value))
	}
	for _, text := range criteria.Body {
		addIf(text != "", match.Or(match.Body.Includes(text), match.UnseenBody.Includes(text)))
	}
	for _, text := range criteria.Text {
		addIf(text != "", match.Indexed(text))
	}
	return terms
}

// indexedHeaders can be searched without loading the mail.
var indexedHeaders = map[string]match.Field{
	"subject":    match.Subject,
	"from":       match.HeaderFrom,
	"to":         match.HeaderTo,
	"cc":         match.HeaderCc,
	"bcc":        match.Bcc,
	"message-id": match.MessageID,
}

func headerTerm(name, text string) match.Term {
	field, indexed := indexedHeaders[strings.ToLower(name)]
	if strings.EqualFold(name, "message-id") {
		text = strings.Trim(text, "<> ")
	}
	switch {
	case text == "":
		return match.HasHeader(name)
	case strings.EqualFold(name, "to"), strings.EqualFold(name, "cc"):
		// A group's name, as in "undisclosed-recipients:;", is in the header but in no address.
		return match.Or(field.Includes(text), match.And(match.Indexed(text), match.HeaderIncludes(name, text)))
	case indexed:
		return field.Includes(text)
	}
	return match.HeaderIncludes(name, text)
}
