package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/vocabulary"
)

// Symbols that normalized text keeps, each as a word of its own.
const (
	clauseMark  = "," // commas, semicolons and round brackets
	colonMark   = ":"
	percentMark = "%"
	numberMark  = "#" // a number long enough to be a code
	addressMark = "@" // a URL, mail address or host name, whose words are not the writer's
)

var normalizer = vocabulary.Normalizer{IsUnspaced: chars.IsUnspaced, FindSymbols: findSymbols}

func findSymbols(text string) []vocabulary.Symbol {
	var symbols []vocabulary.Symbol
	notAddressUntil := 0
	for i := 0; i < len(text); {
		word, size, found := symbolAt(text[i:])
		if i >= notAddressUntil && chars.IsAlnum(text[i]) {
			length, isAddress := asciiRun(text[i:])
			notAddressUntil = i + length
			if isAddress {
				word, size, found = addressMark, length, true
			}
		}
		if found {
			symbols = append(symbols, vocabulary.Symbol{Start: i, End: i + size, Word: word})
		}
		i += size
	}
	return symbols
}

// symbolAt returns the symbol that text starts with, if any, and how many bytes to move on.
func symbolAt(text string) (word string, size int, found bool) {
	if chars.IsLetter(text[0]) {
		return "", 1, false
	}
	if digits := chars.LeadingDigits(text); digits >= minCodeLength {
		return numberMark, digits, true
	}
	r, size := utf8.DecodeRuneInString(text)
	switch r {
	case ':':
		return colonMark, size, true
	case '%':
		return percentMark, size, true
	case ',', ';', '(', ')', '|', '、', '،':
		return clauseMark, size, true
	}
	// The digits of other scripts only separate words.
	return "", size, r >= utf8.RuneSelf && unicode.IsDigit(r)
}

// asciiRun measures the word at the start of s, and reports whether it is a URL, mail address or host name.
func asciiRun(s string) (length int, isAddress bool) {
	n := 0
	for n < len(s) && ' ' < s[n] && s[n] < utf8.RuneSelf && s[n] != ',' {
		switch c := s[n]; {
		case c == ':' && !isAddress && !strings.HasPrefix(s[n:], "://"):
			return n, false
		case c == '@' || c == '=' || c == ':':
			isAddress = true
		case c == '.' && n > 1 && n+2 < len(s) && chars.IsLetter(s[n+1]) && chars.IsLetter(s[n+2]):
			isAddress = true
		}
		n++
	}
	if isAddress {
		return len(strings.TrimRight(s[:n], ":)")), true
	}
	return n, false
}
