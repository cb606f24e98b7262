package match

import (
	"slices"
	"strings"
)

// Answer is what can be said of a term from the loaded parts of a mail.
type Answer int

// Maybe means that another part is needed.
const (
	No Answer = iota
	Maybe
	Yes
)

// Evaluate is the one place that decides whether a mail matches. With Maybe it returns the cheapest part that could
// settle the answer: load that, and evaluate again.
func (t Term) Evaluate(m *Mail) (answer Answer, missing Part) {
	switch t.Op {
	case OpAnd:
		return evaluateAll(t.Sub, m, No)
	case OpOr:
		return evaluateAll(t.Sub, m, Yes)
	case OpNot:
		answer, missing = t.Sub[0].Evaluate(m)
		return answer.negated(), missing
	}
	return t.evaluateLeaf(m)
}

func (a Answer) negated() Answer {
	switch a {
	case Yes:
		return No
	case No:
		return Yes
	}
	return Maybe
}

// evaluateAll returns the decisive answer, which is No for AND and Yes for OR, as soon as one term has it.
func evaluateAll(terms []Term, m *Mail, decisive Answer) (Answer, Part) {
	var cheapest Part
	for _, term := range terms {
		answer, missing := term.Evaluate(m)
		if answer == decisive {
			return decisive, 0
		}
		if answer == Maybe && (cheapest == 0 || missing < cheapest) {
			cheapest = missing
		}
	}
	if cheapest != 0 {
		return Maybe, cheapest
	}
	return decisive.negated(), 0
}

func (t Term) evaluateLeaf(m *Mail) (Answer, Part) {
	if m.Has(t.leaf.needs) {
		if t.leaf.holds(m) {
			return Yes, 0
		}
		return No, 0
	}
	if t.Hints.Substrings == nil {
		return Maybe, t.leaf.needs
	}
	if m.Has(PartSearchText) && !containsAny(m.SearchText, t.Hints.Substrings) {
		return No, 0
	}
	// A mail with a preview has been indexed. Its search text is far cheaper than a parse, and rules most mail out.
	if !m.Has(PartSearchText) && m.Has(PartPreview) {
		return Maybe, PartSearchText
	}
	return Maybe, t.leaf.needs
}

func containsAny(text string, substrings []string) bool {
	return slices.ContainsFunc(substrings, func(substring string) bool { return strings.Contains(text, substring) })
}
