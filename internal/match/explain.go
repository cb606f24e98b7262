package match

import (
	"github.com/catcher-mail/catcher/internal/phrase"
)

// Label words a term as filter fields and their values.
func (t Term) Label() phrase.Text {
	switch t.Op {
	case OpLeaf:
		return t.leaf.label
	case OpNot:
		return phrase.Sprintf("not %s", t.Sub[0].Label())
	}
	parts := make([]phrase.Text, len(t.Sub))
	for i, sub := range t.Sub {
		parts[i] = sub.Label()
	}
	if t.Op == OpOr {
		return phrase.Join(parts, " or ")
	}
	return phrase.Join(parts, " and ")
}

func (t Term) String() string { return t.Label().String() }

// NeedsToExplain returns the part of a mail that Why and WhyNot read.
func (t Term) NeedsToExplain() Part {
	if t.leaf == nil {
		return PartSummary
	}
	return t.leaf.needs
}

// Why says how a mail meets the term.
func (t Term) Why(m *Mail) phrase.Text {
	if t.leaf == nil || t.leaf.why == nil {
		return t.Label()
	}
	return phrase.Sprintf("%s: %s", t.Label(), t.leaf.why(m))
}

// WhyNot says, as a clause, how a mail fails the term.
func (t Term) WhyNot(m *Mail) phrase.Text {
	if t.leaf == nil {
		return phrase.Sprintf("it does not fit the search %s", t.Label())
	}
	return t.leaf.whyNot(m)
}

// filterValue is a value that the test gave.
func filterValue(value string) phrase.Text { return phrase.Quoted(phrase.Filter, value) }

func subjectOf(m *Mail) phrase.Text { return phrase.Quoted(phrase.Mail, m.Subject) }
