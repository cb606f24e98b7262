package extract

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isDigit(c) || isLetter(c) }

// digitValue relies on each of Unicode's ranges of digits being whole sets in order from zero.
func digitValue(digit rune) byte {
	for _, digits := range unicode.Nd.R16 {
		if digit <= rune(digits.Hi) {
			return byte(digit-rune(digits.Lo)) % 10
		}
	}
	wide := unicode.Nd.R32
	i := sort.Search(len(wide), func(i int) bool { return uint32(digit) <= wide[i].Hi })
	return byte(uint32(digit)-wide[i].Lo) % 10
}

// isInvisible reports whether r takes no room: zero-width characters, soft hyphens and direction marks.
func isInvisible(r rune) bool {
	return r == '\u00ad' || r == '\u034f' || (r == '\u061c' || '\u200b' <= r && r <= '\u206f' || r >= '\ufeff') && unicode.Is(unicode.Cf, r)
}

// isDecoration reports whether r is one that text mail draws its rules and boxes with.
func isDecoration(r rune) bool {
	return strings.ContainsRune("*-=_~#|>", r) || '─' <= r && r <= '╿' || isInvisible(r)
}

// isUnspaced reports whether r belongs to a script that needs no space before or after a number or URL.
func isUnspaced(r rune) bool {
	return r >= '\u0e00' && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// head returns at most the first n bytes of s, in whole characters.
func head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for i := 1; i < utf8.UTFMax && n > 0 && !utf8.RuneStart(s[n]); i++ {
		n--
	}
	return s[:n]
}

// tail returns at most the last n bytes of s, in whole characters.
func tail(s string, n int) string {
	if len(s) <= n {
		return s
	}
	s = s[len(s)-n:]
	for i := 1; i < utf8.UTFMax && s != "" && !utf8.RuneStart(s[0]); i++ {
		s = s[1:]
	}
	return s
}

func oneLine(s string) string {
	return strings.Join(strings.Fields(s), " ")
}
