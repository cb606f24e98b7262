package check

import (
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
)

// isSample reports whether the match is in code that the mail means to show.
func (c *checker) isSample(m match) bool {
	if m.isQuotedCode() || m.isInPassword() {
		return true
	}
	text := chars.OneLine(m.text)
	line := m.line()
	return slices.ContainsFunc(c.markup.samples, func(sample string) bool {
		if sample == text {
			return !m.isValueInCodeFont()
		}
		return strings.Contains(sample, text) && (strings.Contains(sample, line) || strings.Contains(line, sample))
	})
}

// isValueInCodeFont tells a one-time code or a password, which mail often sets as code, from a sample.
func (m match) isValueInCodeFont() bool {
	return m.isAlone() || endsInLabel().MatchString(strings.TrimSuffix(m.preceding, "`")) || secretNames.foundIn(m.text)
}

var endsInPassword = lazyRegexp(`(?i)password(?: is:?|:)\s+[[:graph:]]*$`)

// isInPassword reports whether the match is only a piece of a generated password, which may hold any symbols.
func (m match) isInPassword() bool {
	const punctuation = "\"'`*.,!()"
	wordStart := m.before[strings.LastIndexByte(m.before, ' ')+1:]
	wordEnd, _, _ := strings.Cut(m.after, " ")
	isPiece := strings.Trim(wordStart+m.text+wordEnd, punctuation) != strings.Trim(m.text, punctuation)
	return isPiece && endsInPassword().MatchString(m.preceding)
}

// programLine matches how a command, statement or stack frame starts, a call with a string, or how a statement ends.
var programLine = lazyRegexp(`^\s*(?:\$ |(?:curl|export|echo|const|let|var|at [\w.<>]+ ?\()\s)` +
	`|\w\(["'\x60]` +
	`|(?:\);|\{|=>.*)\s*$`)

// isQuotedCode reports whether the match is between backticks, or on a line of a program.
func (m match) isQuotedCode() bool {
	if strings.Count(m.before, "`")%2 == 1 && strings.Contains(m.after, "`") {
		fillsQuote := m.follows("`") && m.precedes("`")
		return !fillsQuote || !m.isValueInCodeFont()
	}
	return !strings.Contains(m.before+m.after, "{{") && programLine().MatchString(m.before+"…"+m.after)
}
