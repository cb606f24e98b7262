package page

import (
	"strings"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/chars"
)

// MaxSnippetLength is in characters.
const MaxSnippetLength = 160

// Snippet returns the start of a text as one line, without rules such as "-----".
func Snippet(text string) string {
	const maxWordBytes = utf8.UTFMax * (MaxSnippetLength + 1)
	line := make([]byte, 0, 2*MaxSnippetLength)
	length := 0 // in characters
	for word := range strings.FieldsSeq(text) {
		if isRule(word) {
			continue
		}
		word = chars.Head(word, maxWordBytes)
		line = append(line, word...)
		length += utf8.RuneCountInString(word)
		if length > MaxSnippetLength {
			return string(withoutLastRunes(line, length-MaxSnippetLength+1)) + "…"
		}
		line = append(line, ' ')
		length++
	}
	return strings.TrimSuffix(string(line), " ")
}

func withoutLastRunes(text []byte, n int) []byte {
	for range n {
		_, size := utf8.DecodeLastRune(text)
		text = text[:len(text)-size]
	}
	return text
}

func isRule(word string) bool {
	return len(word) > 1 && !chars.IsAlnum(word[0]) && strings.TrimFunc(word, chars.IsDecoration) == ""
}
