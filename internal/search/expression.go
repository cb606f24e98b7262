package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/match"
)

// maxQueryGrams is enough to rule out nearly all blocks; more would only cost look-ups.
const maxQueryGrams = 12

// FTS5 refuses a query that is nested deeply, and takes memory for each word. Past these limits mail is read directly.
const (
	maxQueryDepth = 20
	maxQueryBytes = 16 << 10
)

// queryOf returns an FTS5 query that every row with a matching mail meets, or "" if the term allows none.
// sample may be nil.
func queryOf(term match.Term, sample *sample) string {
	expression := expressionOf(term, sample, 0)
	if expression == "" || len(expression) > maxQueryBytes {
		return ""
	}
	return expression + " OR " + string(anyGram.appendTo(nil))
}

// operands flattens a chain of the term's own operator.
func operands(term match.Term) []match.Term {
	var all []match.Term
	for _, sub := range term.Sub {
		if sub.Op == term.Op {
			all = append(all, operands(sub)...)
		} else {
			all = append(all, sub)
		}
	}
	return all
}

func expressionOf(term match.Term, sample *sample, depth int) string {
	if depth > maxQueryDepth {
		return ""
	}
	var parts []string
	switch term.Op {
	case match.OpAnd:
		for _, sub := range operands(term) {
			if part := expressionOf(sub, sample, depth+1); part != "" {
				parts = append(parts, part)
			}
		}
		return join(parts, " AND ")
	case match.OpOr:
		for _, sub := range operands(term) {
			parts = append(parts, expressionOf(sub, sample, depth+1))
		}
	case match.OpLeaf:
		if term.Hints.IndexToken != "" {
			return string(tokenGram(term.Hints.IndexToken).appendTo(nil))
		}
		for _, substring := range term.Hints.Substrings {
			parts = append(parts, substringExpression(substring, sample))
		}
	case match.OpNot:
		return "" // a row that has a gram can still cover a mail that lacks it
	}
	if slices.Contains(parts, "") {
		return "" // one alternative can be in any row
	}
	return join(parts, " OR ")
}

func join(parts []string, operator string) string {
	if len(parts) == 0 {
		return ""
	}
	return "(" + strings.Join(parts, operator) + ")"
}

func substringExpression(substring string, sample *sample) string {
	var grams []gram
	var window uint64
	for _, r := range substring {
		window = slide(window, r)
		if window > twoRunes {
			grams = append(grams, gramOf(window))
		}
	}
	if grams == nil {
		if window < utf8.RuneSelf {
			return "" // nearly every mail has any one ASCII character
		}
		grams = []gram{gramOf(window)}
	}
	if sample != nil {
		grams = sample.rarest(grams)
	}
	// Words side by side mean AND. Of too many, some are taken evenly from along the substring.
	count := min(len(grams), maxQueryGrams)
	text := []byte{'('}
	for i := range count {
		text = grams[i*len(grams)/count].appendTo(text)
	}
	return string(append(text, ')'))
}
