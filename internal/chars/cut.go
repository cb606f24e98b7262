package chars

import (
	"strings"
	"unicode/utf8"
)

// First returns the first character of s, or utf8.RuneError if s is empty.
func First(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// Last returns the last character of s, or utf8.RuneError if s is empty.
func Last(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// StartsWithAny reports whether the first character of s is in the set.
func StartsWithAny(s, set string) bool { return strings.ContainsRune(set, First(s)) }

// EndsWithAny reports whether the last character of s is in the set.
func EndsWithAny(s, set string) bool { return strings.ContainsRune(set, Last(s)) }

// Head returns at most the first n bytes of s, in whole characters.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for i := 1; i < utf8.UTFMax && n > 0 && !utf8.RuneStart(s[n]); i++ {
		n--
	}
	return s[:n]
}

// Tail returns at most the last n bytes of s, in whole characters.
func Tail(s string, n int) string {
	if len(s) <= n {
		return s
	}
	s = s[len(s)-n:]
	for i := 1; i < utf8.UTFMax && s != "" && !utf8.RuneStart(s[0]); i++ {
		s = s[1:]
	}
	return s
}

// LeadingDigits returns how many ASCII digits s starts with.
func LeadingDigits(s string) int {
	n := 0
	for n < len(s) && IsDigit(s[n]) {
		n++
	}
	return n
}

// OneLine trims s and replaces each run of white space with one space.
func OneLine(s string) string {
	return strings.Join(strings.Fields(s), " ")
}
