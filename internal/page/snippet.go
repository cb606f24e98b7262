package page

import (
	"bytes"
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
	for word := range strings.FieldsSeq(text) {
		if isRule(word) {
			continue
		}
		line = append(line, chars.Head(word, maxWordBytes)...)
		if len(line) > MaxSnippetLength && utf8.RuneCount(line) > MaxSnippetLength {
			return string(bytes.Runes(line)[:MaxSnippetLength-1]) + "…"
		}
		line = append(line, ' ')
	}
	return strings.TrimSuffix(string(line), " ")
}

func isRule(word string) bool {
	return len(word) > 1 && !chars.IsAlnum(word[0]) && strings.TrimFunc(word, chars.IsDecoration) == ""
}
