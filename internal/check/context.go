package check

import (
	"slices"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/chars"
)

var (
	onlyGreeting   = lazyRegexp(`(?i)^\s*` + greetings.pattern() + `$`)
	endsInGreeting = lazyRegexp(`(?i)(?:^|[^\pL])` + slices.Concat(greetings, beforeName).pattern() + `[,，、]? *$`)
	// "Name" is a label only at the start of a line.
	endsInLabel = lazyRegexp(
		`(?i)(?:` + valueLabels.pattern() + `|(?m:^)name)(?:\s*[:：]| ` + isWords.pattern() + `:?)\s*$`)
	endsInOptionalLabel = lazyRegexp(`(?i)` + optionalCodes.pattern() + `[ -]?\pL+\s*[:：]\s*$`)
	endsInAssignment    = lazyRegexp(`(?:=|":) ?$`)
	startsWithUnit      = lazyRegexp(`^(?: ?[%€$£]| ` + units.pattern() + `s?\b| (?:USD|EUR|GBP)\b)`)
	startsWithAction    = lazyRegexp(`^ (?:has |just )?(?:\w+ed|sent|wants) (?:you|your|a|an|to|on)\b`)
)

// standsForValue reports whether the match is where a mail puts a name or a code.
func (m match) standsForValue() bool {
	if endsInGreeting().MatchString(m.before) {
		return true
	}
	return endsInLabel().MatchString(m.preceding) && !endsInOptionalLabel().MatchString(m.preceding)
}

// standsForNumber reports whether the match is beside a currency or a unit.
func (m match) standsForNumber() bool {
	return m.follows("$€£¥₹#") || startsWithUnit().MatchString(m.after)
}

// standsForName reports whether the match is between a noun and its verb, as in "Invoice None is ready".
func (m match) standsForName() bool {
	noun := lastWord(m.before)
	return unicode.IsUpper(chars.First(noun)) && unicode.IsLetter(chars.Last(noun)) && auxiliaryVerbs.has(m.nextWord())
}

// isDiscussed reports whether the line speaks about the word, as a stack trace or a note for programmers does.
func (m match) isDiscussed() bool {
	line := m.before + " " + m.after
	if technicalWords.foundIn(line) || endsInAssignment().MatchString(m.before) {
		return true
	}
	isFieldValue := strings.HasSuffix(m.before, ": ") && m.nextWord() == ""
	if isFieldValue || addressesReader.foundIn(line) {
		return false
	}
	return maybeTechnical.foundIn(line) || m.follows(`"'“„‘«`)
}

// isAdjective reports whether the words on each side make it an adjective, as in "left undefined" or "null and void".
func (m match) isAdjective() bool {
	endsCompound := m.follows("/-.") && !m.precedes("/-")
	startsCompound := m.precedes("-") && !strings.HasPrefix(m.after, "-"+m.text)
	if endsCompound || startsCompound {
		return true
	}
	previous := lastWord(m.preceding)
	if beforeAdjective.has(strings.ToLower(previous)) || afterAdjective.has(m.nextWord()) {
		return true
	}
	if m.nextWord() == "and" && (wordList{"void", "null", "undefined"}).foundIn(m.after) {
		return true
	}
	// "The order is undefined" may be prose, but "your order is undefined" lacks a value.
	followsIsOrAdverb := previous == "is" || strings.HasSuffix(previous, "ly")
	return followsIsOrAdverb && !hasWord(m.before, "your")
}
