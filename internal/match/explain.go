package match

import "strings"

// String words a term as filter fields and their values.
func (t Term) String() string {
	switch t.Op {
	case OpLeaf:
		return t.leaf.label
	case OpNot:
		return "not " + t.Sub[0].String()
	}
	parts := make([]string, len(t.Sub))
	for i, sub := range t.Sub {
		parts[i] = sub.String()
	}
	if t.Op == OpOr {
		return strings.Join(parts, " or ")
	}
	return strings.Join(parts, " and ")
}

// NeedsToExplain returns the part of a mail that Why and WhyNot read.
func (t Term) NeedsToExplain() Part {
	if t.leaf == nil {
		return PartSummary
	}
	return t.leaf.needs
}

// Why says how a mail meets the term.
func (t Term) Why(m *Mail) string {
	if t.leaf == nil || t.leaf.why == nil {
		return t.String()
	}
	return t.String() + ": " + t.leaf.why(m)
}

// WhyNot says, as a clause, how a mail fails the term.
func (t Term) WhyNot(m *Mail) string {
	if t.leaf == nil {
		return "it does not fit the search " + t.String()
	}
	return t.leaf.whyNot(m)
}
