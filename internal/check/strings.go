package check

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// lazyRegexp compiles a regular expression when it is first used, to keep idle memory low.
func lazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func firstWord(text string) string {
	for word := range strings.FieldsSeq(text) {
		return word
	}
	return ""
}

func lastWord(text string) string {
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	beforeWord := strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsSpace(r) })
	return text[len(beforeWord):]
}

// isWordPart leaves out the scripts that are written without spaces.
func isWordPart(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || unicode.Is(unicode.Latin, r)
}

// percentDecoded returns the text unchanged if it is not valid percent-encoding.
func percentDecoded(text string) string {
	decoded, err := url.PathUnescape(text)
	if err != nil {
		return text
	}
	return decoded
}
