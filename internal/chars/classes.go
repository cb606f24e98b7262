// Package chars classifies characters, and cuts text between them.
package chars

import (
	"strings"
	"unicode"
)

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsLower reports whether c is an ASCII lower-case letter.
func IsLower(c byte) bool { return 'a' <= c && c <= 'z' }

// IsUpper reports whether c is an ASCII upper-case letter.
func IsUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return IsLower(c) || IsUpper(c) }

// IsAlnum reports whether c is an ASCII letter or digit.
func IsAlnum(c byte) bool { return IsDigit(c) || IsLetter(c) }

// IsLetterOrDigit reports whether r is a letter or digit of any script.
func IsLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// IsInvisible reports whether r takes no room: zero-width characters, soft hyphens and direction marks.
func IsInvisible(r rune) bool {
	const softHyphen, graphemeJoiner, arabicLetterMark = '\u00ad', '\u034f', '\u061c'
	if r == softHyphen || r == graphemeJoiner || r == arabicLetterMark {
		return true
	}
	mayBeFormat := '\u200b' <= r && r <= '\u206f' || r >= '\ufeff'
	return mayBeFormat && unicode.Is(unicode.Cf, r)
}

// IsDecoration reports whether plain-text mail draws rules and boxes with r.
func IsDecoration(r rune) bool {
	isBoxDrawing := '─' <= r && r <= '╿'
	return strings.ContainsRune("*-=_~#|>", r) || isBoxDrawing || IsInvisible(r)
}

// IsUnspaced reports whether r belongs to a script that needs no space before or after a number or URL.
func IsUnspaced(r rune) bool {
	const firstThai = '\u0e00' // the lowest of these scripts
	if r < firstThai {
		return false
	}
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}
