package extract

import (
	"math"
	"slices"
	"strings"
)

// label is what a phrase calls a code. A greater label is stronger evidence of a one-time code.
type label int

const (
	otherLabel label = iota - 1 // postal code, promo code
	noLabel
	bareLabel    // code
	confirmLabel // confirmation code
	strongLabel  // verification code, one-time password
)

// labelAt reads hit i as a label, with the words that qualify it.
func (p phrase) labelAt(i int) label {
	classes := p.hits[i].classes
	switch {
	case classes.has(otpWord):
		return strongLabel
	case classes.has(passwordWord):
		if p.distance(i, onceWord) <= 2 {
			return strongLabel
		}
	case classes.has(numberWord):
		if p.distance(i, authWord|onceWord) <= 1 && p.distance(i, otherWord) > 1 {
			return strongLabel
		}
	case classes.has(codeWord):
		return p.codeLabelAt(i)
	}
	return noLabel
}

// codeLabelAt reads the word "code" at hit i by its nearest qualifier.
func (p phrase) codeLabelAt(i int) label {
	toAuth := p.distance(i, authWord|onceWord)
	toConfirm := p.distance(i, confirmWord)
	toOther := p.distance(i, qualifierWord)
	if toOther == 1 && p.qualifierHasNumber(i) {
		toOther = math.MaxInt
	}
	switch {
	case p.distance(i, offerWord) == 0:
		return otherLabel
	case toAuth <= 1 && toAuth <= toOther:
		return strongLabel
	case (toConfirm <= 1 || p.hits[i].classes.has(confirmWord)) && toConfirm <= toOther:
		return confirmLabel
	case toOther <= 1:
		return otherLabel
	case p.has(authWord):
		return confirmLabel
	}
	return bareLabel
}

// qualifierHasNumber tells "the code for order 1234 is", where the order is not what kind of code it is.
func (p phrase) qualifierHasNumber(i int) bool {
	at := p.last(qualifierWord)
	return at == i+1 && strings.HasPrefix(string(p.after(at)), " "+numberMark) && p.endsWith(isWord)
}

// distance returns how many words lie between hit i and the nearest other hit of its clause with any of the classes.
// It is very large if there is none.
func (p phrase) distance(i int, classes wordClass) int {
	const hitsOnEachSide = 2
	nearest := math.MaxInt
	for j := max(0, i-hitsOnEachSide); j <= min(len(p.hits)-1, i+hitsOnEachSide); j++ {
		if j == i || !p.hits[j].classes.has(classes) {
			continue
		}
		between := p.between(i, j)
		if between.has(clauseMark + colonMark + numberMark) {
			continue
		}
		words := between.words()
		if j < i {
			// A word before a noun qualifies it only from right beside it; one after may have "de" or "for" between.
			words *= 2
		}
		nearest = min(nearest, words)
	}
	return nearest
}

// lastLabel returns the phrase's last label and its hit, or -1. A weak label that only repeats a better one counts
// as the better one.
func (p phrase) lastLabel() (label, int) {
	for i := len(p.hits) - 1; i >= 0; i-- {
		switch p.labelAt(i) {
		case noLabel:
		case otherLabel:
			return otherLabel, i
		default:
			return p.bestLabel(), i
		}
	}
	return noLabel, -1
}

// firstLabel returns the phrase's first label and its hit, or -1.
func (p phrase) firstLabel() (label, int) {
	for i := range p.hits {
		if l := p.labelAt(i); l != noLabel {
			return l, i
		}
	}
	return noLabel, -1
}

// bestLabel returns the best label that the phrase has for a one-time code, or noLabel.
func (p phrase) bestLabel() label {
	best := noLabel
	for i := range p.hits {
		best = max(best, p.labelAt(i))
	}
	return best
}

// startsWithBracketedLabel reports whether the phrase is like what follows the number in "1234 (sign-in code)".
func (p phrase) startsWithBracketedLabel() bool {
	const bracket = " " + clauseMark
	l, at := p.firstLabel()
	if l != strongLabel || p.before(at).words() > 2 {
		return false
	}
	return strings.HasPrefix(p.text, bracket) && strings.HasPrefix(string(p.after(at)), bracket)
}

// hasValue reports whether the label at hit i already has its number, as in "code 1234" or "code for you is 1234".
func (p phrase) hasValue(i int) bool {
	between, _, found := strings.Cut(string(p.after(i)), numberMark)
	if !found {
		return false
	}
	if fragment(between).words() == 0 || strings.HasSuffix(between, colonMark+" ") {
		return true
	}
	lastWordEnd := p.hits[i].end + len(between) - 1
	return slices.ContainsFunc(p.hits[i:], func(h hit) bool { return h.classes.has(isWord) && h.end == lastWordEnd })
}
