package check

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// lazy compiles a regular expression when it is first used, to keep idle memory low.
func lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func isOneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func hasOneOf(text, list string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(words, word) })
}

func firstWord(text string) string {
	for word := range strings.FieldsSeq(text) {
		return word
	}
	return ""
}

func lastWord(text string) string {
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	return text[len(strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsSpace(r) })):]
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// isWordPart leaves out the scripts that are written without spaces.
func isWordPart(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || unicode.Is(unicode.Latin, r)
}

// unescaped undoes percent-encoding, where that is what it is.
func unescaped(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

func attribute(t html.Token, name string) (value string, present bool) {
	for _, a := range t.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val), true
		}
	}
	return "", false
}

func valueOf(t html.Token, name string) string {
	value, _ := attribute(t, name)
	return value
}
