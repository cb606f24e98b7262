package vocabulary

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/chars"
)

// Splitter splits text into sentences, at closing punctuation and at line breaks.
type Splitter struct {
	// SplitAtTabs makes each table cell a sentence.
	SplitAtTabs bool
	// IsWrapped reports whether the line break between two texts only wraps a long sentence.
	// If it is nil, every line break ends a sentence.
	IsWrapped func(before, after string) bool
}

// Sentences yields each sentence of the text, trimmed of white space.
func (s Splitter) Sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for end := 1; end <= len(text); end++ {
			if end < len(text) && !s.EndsAt(text, end) {
				continue
			}
			sentence := strings.TrimSpace(text[start:end])
			if sentence != "" && !yield(sentence) {
				return
			}
			start = end
		}
	}
}

// EndsAt reports whether the byte before the offset is the last of a sentence.
func (s Splitter) EndsAt(text string, offset int) bool {
	last := text[offset-1]
	before := text[:offset-1]
	after := text[offset:]
	switch last {
	case '\t':
		return s.SplitAtTabs
	case '\n':
		return s.IsWrapped == nil || !s.IsWrapped(before, after)
	case '!', '?':
		return after == "" || after[0] <= ' '
	case '.':
		return after == "" || after[0] < ' ' || after[0] == ' ' && !isAbbreviation(before, after[1:])
	}
	return last >= utf8.RuneSelf && isClosingMark(chars.Last(text[:offset]))
}

// isClosingMark tells the marks that end a sentence without a space after them.
func isClosingMark(r rune) bool {
	return r == '。' || r == '！' || r == '？' || r == '।' || r == '؟'
}

// isAbbreviation reports whether the full stop between the two texts is like that of "No. 12" or "e.g. this".
func isAbbreviation(before, after string) bool {
	const maxLetters = 3
	next := chars.First(after)
	if !unicode.IsDigit(next) && !unicode.IsLower(next) && next != '#' && next != ':' {
		return false
	}
	before = chars.Tail(before, utf8.UTFMax*(maxLetters+1))
	wordStart := len(strings.TrimRightFunc(before, unicode.IsLetter))
	letters := utf8.RuneCountInString(before[wordStart:])
	return 0 < letters && letters <= maxLetters
}
