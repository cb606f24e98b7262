package weburl

import (
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/chars"
)

// maxBracketedBytes bounds the search for a closing bracket.
const maxBracketedBytes = 8192

// inAngleBrackets reads the URL at start if it is written as <URL>. It is then all that the brackets hold, without
// the white space that wraps it (RFC 3986 appendix C).
func inAngleBrackets(text string, start int) (Match, bool) {
	if !strings.HasSuffix(text[:start], "<") && !strings.HasSuffix(text[:start], "<URL:") {
		return Match{}, false
	}
	inside := chars.Head(text[start:], maxBracketedBytes)
	end := closingBracket(inside)
	if end < 0 {
		return Match{}, false
	}
	inside = strings.TrimSpace(inside[:end])
	var link strings.Builder
	for line := range strings.Lines(inside) {
		pieces := strings.Fields(strings.TrimLeft(line, "> "))
		if len(pieces) == 0 {
			return Match{}, false // A URL does not go on in the next paragraph.
		}
		for i, piece := range pieces {
			if i > 0 && isWord(piece) {
				return Match{}, false // as in <https://example.com click here>
			}
			link.WriteString(piece)
		}
	}
	return Match{Start: start, End: start + len(inside), URL: Resolve(nil, link.String())}, true
}

// closingBracket returns the offset of the first > that does not mark a quoted line, or -1 if a < comes first.
func closingBracket(text string) int {
	startsLine := false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '<':
			return -1
		case c == '>' && !startsLine:
			return i
		case c == '\n':
			startsLine = true
		case c != '>' && c != ' ':
			startsLine = false
		}
	}
	return -1
}

func isWord(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
}
