package extract

import "strings"

// isOtherNumber reports whether the nearest words make the candidate an order number, a quantity, an old code or
// the like.
func (c codeContext) isOtherNumber() bool {
	l, labelAt := c.before.lastLabel()
	followsLabel := l > noLabel && c.before.after(labelAt).words() <= 1
	if c.isSuperseded(labelAt) {
		return true
	}
	if !followsLabel && (c.after.startsWith(unitWord) || c.isPartOfLabel()) {
		return true
	}
	if l == otherLabel {
		between := c.before.after(labelAt)
		if between.words() <= 4 && !between.has(clauseMark+numberMark) {
			return true
		}
	}
	return c.followsOtherNoun(l, labelAt, followsLabel)
}

// followsOtherNoun reports whether a noun such as "order", which comes after any label, names the candidate.
func (c codeContext) followsOtherNoun(l label, labelAt int, followsLabel bool) bool {
	nounAt := c.before.last(otherWord | numberWord | passwordWord | sampleWord)
	if nounAt < 0 || nounAt <= labelAt || c.before.last(enterWord) > nounAt {
		return false
	}
	noun := c.before.hits[nounAt].classes
	between := c.before.after(nounAt)
	switch {
	case between.has(numberMark+clauseMark) || between.words() > 2:
		return false
	case between.words() == 0 && !c.isField && !c.startsSentence:
		return !followsLabel || !noun.has(numberWord) && !c.isEmphasized // "the code for order 1234"
	case l > noLabel && !c.before.hasValue(labelAt) && !c.before.between(labelAt, nounAt).has(clauseMark):
		return false // "the code for your account is 1234"
	case c.startsSentence && c.before.has(confirmWord) && !noun.has(numberWord|qualifierWord):
		return false // the heading "Confirm your account"
	case c.startsSentence && !c.isField && c.before.words() > 3 && !c.before.endsWith(isWord|numberWord):
		return false // a whole sentence that happens to end near the noun
	case c.before.has(enterWord | authWord):
		return false
	}
	labelAfter, _ := c.after.firstLabel()
	return labelAfter <= noLabel || c.isField
}

// isPartOfLabel reports whether "is" or a colon and then another number follow, as when the name of a product or an
// account ends in digits.
func (c codeContext) isPartOfLabel() bool {
	rest := c.after.text
	if c.after.startsWith(isWord) {
		rest = string(c.after.after(c.after.first(isWord)))
	} else if !strings.HasPrefix(rest, " "+colonMark) {
		return false
	}
	return strings.HasPrefix(strings.TrimLeft(rest, " "+colonMark), numberMark)
}

// isSuperseded reports whether the candidate is a code that no longer works. labelAt is the hit of the label before
// it, or -1.
func (c codeContext) isSuperseded(labelAt int) bool {
	if labelAt >= 0 && c.before.distance(labelAt, oldWord|expiredWord) <= 1 {
		between := c.before.after(labelAt)
		if between.words() <= 3 && !between.has(numberMark) {
			return true
		}
	}
	if !c.startsSentence && c.before.endsWith(oldWord) {
		return true
	}
	expiredAt := c.after.first(expiredWord)
	if expiredAt < 0 || c.after.before(expiredAt).words() > 2 {
		return false
	}
	// The words may be about another code ("older codes no longer work"), or about later ("after ten minutes").
	codeAt := c.after.first(codeWord | otpWord)
	namesAnotherCode := 0 <= codeAt && codeAt < expiredAt
	return !namesAnotherCode && !c.after.has(oldWord|secretWord)
}
