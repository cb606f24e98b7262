package about

import (
	"slices"
	"strings"
)

// kind is a kind of mail. vocabulary/kinds.txt says what the fields mean.
type kind struct {
	name string

	inDescription []pattern
	inSubject     []pattern
	inBody        []pattern
	inFilename    []pattern

	under    []*kind
	notUnder []*kind
	unless   []*kind
	includes []*kind

	isVague     bool
	mayComeLate bool
	needsAction bool
	needles     func() []string // findNeedles, run once
}

// mayFollow reports whether a body can show the kind in a mail that has already announced others.
func (k *kind) mayFollow(announced []*kind) bool {
	anyOf := func(kinds []*kind) bool {
		return slices.ContainsFunc(kinds, func(other *kind) bool { return slices.Contains(announced, other) })
	}
	return anyOf(k.under) && !anyOf(k.notUnder)
}

// removeFrom takes the words that name the kind out of a description. Patterns are tried on its masked form.
func (k *kind) removeFrom(description, masked string) string {
	var named terms
	for _, p := range k.inDescription {
		if p.find(masked) != nil {
			named = append(named, slices.Concat(p...)...)
		}
	}
	// Phrases go before the words in them.
	slices.SortStableFunc(named, func(a, b term) int { return len(b.search) - len(a.search) })
	return named.remove(description)
}

// findNeedles returns words of which every mail of the kind has one: a word of each term that can begin a pattern.
func (k *kind) findNeedles() []string {
	var words []string
	for _, included := range k.includes {
		words = append(words, included.needles()...)
	}
	for _, p := range slices.Concat(k.inSubject, k.inBody, k.inFilename) {
		for _, t := range p[0] {
			words = append(words, longest(strings.Fields(t.search)))
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return len(a) - len(b) })
	var needles []string
	for _, word := range words {
		isCovered := slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(word, needle) })
		if !isCovered {
			needles = append(needles, word)
		}
	}
	return needles
}
