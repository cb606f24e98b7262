package extract

import (
	"slices"
	"strings"
)

// label is what a phrase calls a code. Its value is the evidence that the code is a one-time code.
type label int

const (
	otherLabel   label = -1 // postal code, promo code
	noLabel      label = 0
	bareLabel    label = 3 // code
	confirmLabel label = 4 // confirmation code
	strongLabel  label = 5 // verification code, one-time password
)

// labelAt reads hit i as a label, with the words that qualify it.
func (p phrase) labelAt(i int) label {
	s := p.hits[i].sense
	switch {
	case s.has(otpWord):
		return strongLabel
	case s.has(passwordWord):
		return when(p.distance(i, onceWord) <= 2, strongLabel)
	case s.has(numberWord):
		return when(p.distance(i, authWord|onceWord) <= 1 && p.distance(i, otherWord) > 1, strongLabel)
	case !s.has(codeWord):
		return noLabel
	}
	auth, confirm, other := p.distance(i, authWord|onceWord), p.distance(i, confirmWord), p.distance(i, qualifierWord)
	switch {
	case p.distance(i, offerWord) == 0:
		return otherLabel
	case auth <= 1 && auth <= other:
		return strongLabel
	case (confirm <= 1 || s.has(confirmWord)) && confirm <= other:
		return confirmLabel
	case other <= 1:
		return otherLabel
	case p.senses.has(authWord):
		return confirmLabel
	}
	return bareLabel
}

const far = 99

// distance returns how many words lie between hit i and the nearest other hit of its clause with any of the senses.
func (p phrase) distance(i int, s sense) int {
	nearest := far
	for j := max(0, i-2); j < min(len(p.hits), i+3); j++ {
		if j == i || !p.hits[j].sense.has(s) {
			continue
		}
		// A word before a noun qualifies it only from right beside it; one after may have "de" or "for" between.
		if gap := p.between(i, j); !gap.has(clauseMark + colonMark + numberMark) {
			nearest = min(nearest, gap.words()*(1+when(j < i, 1)))
		}
	}
	return nearest
}

// lastLabel returns the phrase's last label and its hit, passing over a weak one that only repeats a better.
func (p phrase) lastLabel() (label, int) {
	for i := len(p.hits) - 1; i >= 0; i-- {
		if l := p.labelAt(i); l == otherLabel {
			return l, i
		} else if l != noLabel {
			return p.bestLabel(), i
		}
	}
	return noLabel, -1
}

func (p phrase) firstLabel() (label, int) {
	for i := range p.hits {
		if l := p.labelAt(i); l != noLabel {
			return l, i
		}
	}
	return noLabel, -1
}

// opensWithBracketedLabel reports whether the phrase is like what follows the number in "1234 (sign-in code)".
func (p phrase) opensWithBracketedLabel() bool {
	const bracket = " " + clauseMark
	l, at := p.firstLabel()
	return l == strongLabel && strings.HasPrefix(p.text, bracket) && p.before(at).words() <= 2 && strings.HasPrefix(string(p.after(at)), bracket)
}

// bestLabel returns the best label that the phrase has for a one-time code, or noLabel.
func (p phrase) bestLabel() label {
	best := noLabel
	for i := range p.hits {
		best = max(best, p.labelAt(i))
	}
	return best
}

// hasValue reports whether the label at hit i already has its number, as in "code 1234" or "code for you is 1234".
func (p phrase) hasValue(i int) bool {
	gap, _, found := strings.Cut(string(p.after(i)), numberMark)
	if !found {
		return false
	}
	end := p.hits[i].end + len(gap) - 1
	return stretch(gap).words() == 0 || strings.HasSuffix(gap, colonMark+" ") ||
		slices.ContainsFunc(p.hits[i:], func(h hit) bool { return h.sense.has(isWord) && h.end == end })
}
