package check

import (
	"slices"
	"strings"
)

// isSample reports whether the spot is in code that the mail means to show.
func (c *checker) isSample(s spot) bool {
	text, line := oneLine(s.text), s.line()
	return isQuotedCode(s) || isInPassword(s) || slices.ContainsFunc(c.markup.samples, func(sample string) bool {
		if sample == text {
			return !isValueInCodeFont(s)
		}
		return strings.Contains(sample, text) && (strings.Contains(sample, line) || strings.Contains(line, sample))
	})
}

// isValueInCodeFont tells a one-time code or a password, which mail often sets as code, from a sample.
func isValueInCodeFont(s spot) bool {
	return s.isAlone() || labelEnd().MatchString(strings.TrimSuffix(s.lead, "`")) || hasOneOf(s.text, "code otp token pin password")
}

var passwordStart = lazy(`(?i)password(?: is:?|:)\s+[[:graph:]]*$`)

// isInPassword reports whether the spot is only a piece of a generated password, which may hold any symbols.
func isInPassword(s spot) bool {
	const wrapping = "\"'`*.,!()"
	word := s.before[strings.LastIndexByte(s.before, ' ')+1:] + s.text + strings.SplitN(s.after, " ", 2)[0]
	return strings.Trim(word, wrapping) != strings.Trim(s.text, wrapping) && passwordStart().MatchString(s.lead)
}

var codeLine = lazy(`^\s*(?:\$ |(?:curl|export|echo|const|let|var|at [\w.<>]+ ?\()\s)|\w\(["'\x60]|(?:\);|\{|=>.*)\s*$`)

// isQuotedCode reports whether the spot is between backticks, or on a line of a program.
func isQuotedCode(s spot) bool {
	if strings.Count(s.before, "`")%2 == 1 && strings.Contains(s.after, "`") {
		isWhole := strings.HasSuffix(s.before, "`") && strings.HasPrefix(s.after, "`")
		return !isWhole || !isValueInCodeFont(s)
	}
	return !strings.Contains(s.before+s.after, "{{") && codeLine().MatchString(s.before+"…"+s.after)
}
