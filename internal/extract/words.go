package extract

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/page"
)

// eachWord yields each run of the characters that a secret may have. It skips the middle of a huge text.
func (s scanner) eachWord() iter.Seq[page.Span] {
	return func(yield func(page.Span) bool) {
		for offset := 0; offset < len(s.Text); {
			r, size := utf8.DecodeRuneInString(s.Text[offset:])
			if !isSecretRune(r) {
				offset = s.skipMiddle(offset + size)
				continue
			}
			length := wordLength(s.Text[offset:])
			if !yield(span(offset, offset+length)) {
				return
			}
			offset = s.skipProse(offset + length)
		}
	}
}

// wordLength returns how many bytes at the start of text are characters that a secret may have.
func wordLength(text string) int {
	for i, r := range text {
		if !isSecretRune(r) {
			return i
		}
	}
	return len(text)
}

func isSecretRune(r rune) bool { return r > ' ' && (r < utf8.RuneSelf || isLatinKey(r)) }

// isLatinKey tells the letters and signs beyond ASCII that a secret may have. Any other script ends a secret, since
// some write no space before or after it.
func isLatinKey(r rune) bool {
	const lastLatin = '\u024f'
	if r <= lastLatin {
		return !unicode.IsSpace(r) && r != '«' && r != '»'
	}
	return r == '€' || chars.IsInvisible(r)
}

// restOfLine returns the start of what follows the offset in its line or table cell, without spaces around it.
func (d *document) restOfLine(offset int) string {
	rest := chars.Head(d.Text[offset:], maxMarginBytes)
	if end := strings.IndexAny(rest, "\n\t"); end >= 0 {
		rest = rest[:end]
	}
	return strings.TrimSpace(rest)
}

// startOfLine returns the end of what precedes the offset in its line or table cell, without spaces around it.
func (d *document) startOfLine(offset int) string {
	start := chars.Tail(d.Text[:offset], maxMarginBytes)
	return strings.TrimSpace(start[strings.LastIndexAny(start, "\n\t")+1:])
}

// pieces splits a value at its symbols.
func pieces(value string) []string { return strings.FieldsFunc(value, isSymbol) }

func isSymbol(r rune) bool { return !chars.IsLetterOrDigit(r) }

// isWrittenAsWord reports whether s is letters in lower case, with or without a capital first.
func isWrittenAsWord(s string) bool {
	for i, r := range s {
		if !unicode.IsLower(r) && (i > 0 || !unicode.IsUpper(r)) {
			return false
		}
	}
	return s != ""
}

func isCapitals(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsUpper(r) })
}

// mayBeWord reports whether s could be a word of some language, in any usual case.
func mayBeWord(s string) bool {
	if !isWrittenAsWord(s) && !isCapitals(s) {
		return false
	}
	isName := isWrittenAsWord(s) && chars.IsUpper(s[0]) && strings.ContainsAny(s, "aeiouy")
	return len(s) <= 2 || isName || !isASCII(s) || isPronounceable(s)
}

func all(words []string, test func(string) bool) bool {
	for _, word := range words {
		if !test(word) {
			return false
		}
	}
	return true
}
