package check

import (
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/chars"
)

// match is the text that a pattern matched, and what stands around it.
type match struct {
	textKind
	text          string
	offset        int
	preceding     string // the text before it, across lines
	before, after string // the rest of its line
}

func newMatch(text string, start, end int, kind textKind) match {
	preceding := text[max(0, start-contextBytes):start]
	after, _, _ := strings.Cut(text[end:min(len(text), end+contextBytes)], "\n")
	return match{
		textKind:  kind,
		text:      text[start:end],
		offset:    start,
		preceding: preceding,
		before:    preceding[strings.LastIndexByte(preceding, '\n')+1:],
		after:     strings.TrimSuffix(after, "\r"),
	}
}

func (m match) line() string { return chars.OneLine(strings.ToValidUTF8(m.before+m.text+m.after, "")) }

func (m match) isAlone() bool { return strings.TrimSpace(m.before+m.after) == "" }

func (m match) startsWord() bool { return !isWordPart(chars.Last(m.before)) }

func (m match) isWord() bool { return m.startsWord() && !isWordPart(chars.First(m.after)) }

// follows reports whether the character before the match is in the set.
func (m match) follows(set string) bool { return chars.EndsWithAny(m.before, set) }

// precedes reports whether the character after the match is in the set.
func (m match) precedes(set string) bool { return chars.StartsWithAny(m.after, set) }

func (m match) nextWord() string {
	if !m.precedes(" ") {
		return ""
	}
	return strings.TrimRightFunc(firstWord(m.after), unicode.IsPunct)
}

// isURLValue reports whether it is a whole path segment or parameter value.
func (m match) isURLValue() bool {
	return (m.before == "" || m.follows("/=#")) && (m.after == "" || m.precedes("/?&#"))
}

// isInWrittenURL reports whether it is part of a URL within a longer text.
func (m match) isInWrittenURL() bool {
	return !m.follows(" ") && strings.Contains(lastWord(m.before), "://")
}
