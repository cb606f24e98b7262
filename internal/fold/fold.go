// Package fold reduces text to the forms in which it is compared.
package fold

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Case folds letter case in any script, and keeps accents.
func Case(s string) string {
	if asciiPrefix(s) == len(s) {
		return strings.ToLower(s)
	}
	folded := cases.Fold().String(norm.NFC.String(s))
	// Turkish pairs İ with i and I with ı, and we cannot know the language, so all four are one letter.
	folded = strings.ReplaceAll(folded, "i\u0307", "i")
	return strings.ReplaceAll(folded, "ı", "i")
}

// Words is Case with invisible characters dropped and white space collapsed.
func Words(s string) string { return collapse(s, Case) }

// Loose is Words with accents and character width folded too.
func Loose(s string) string { return collapse(s, foldLoose) }

// GroupSeparator is in no folded text, since folding turns tabs into spaces.
const GroupSeparator = "\t"

// LooseLines is Loose for several texts, each on a line of its own, with GroupSeparator between the groups.
func LooseLines(groups ...[]string) string {
	size := len(groups)
	for _, text := range slices.Concat(groups...) {
		size += len(text) + 1
	}
	out := make([]byte, 0, size)
	for i, texts := range groups {
		if i > 0 {
			out = append(out, GroupSeparator...)
		}
		for _, text := range texts {
			line := appendFolded(out[len(out):], text, foldLoose) // in the spare capacity of out, if it fits
			out = append(out, line...)
			out = append(out, '\n')
		}
	}
	return asString(out)
}

func collapse(s string, foldOther func(string) string) string {
	return asString(appendFolded(make([]byte, 0, len(s)), s, foldOther))
}

// asString saves the copy of a text that may be as large as a mail. The caller must not use text afterwards.
func asString(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// appendFolded fills an empty buffer. It lowers ASCII itself, and calls the far slower foldOther only for the rest.
func appendFolded(out []byte, s string, foldOther func(string) string) []byte {
	for {
		n := asciiPrefix(s)
		if n == len(s) {
			return bytes.TrimSuffix(appendCollapsed(out, s), []byte(" "))
		}
		// A combining mark may come next, and belongs with the last ASCII letter.
		start := max(0, n-1)
		end := n + nonASCIIPrefix(s[n:])
		out = appendCollapsed(out, s[:start])
		out = appendCollapsed(out, foldOther(strings.Map(plainSpacing, s[start:end])))
		s = s[end:]
	}
}

// nonASCIIPrefix includes spaces. It ends a long run early, between characters that do not combine, because folding
// makes several copies of it.
func nonASCIIPrefix(s string) int {
	const longRun = 32 << 10
	for i := range len(s) {
		if s[i] < utf8.RuneSelf && s[i] != ' ' {
			return i
		}
		if i >= longRun && utf8.RuneStart(s[i]) && norm.NFKC.PropertiesString(s[i:]).BoundaryBefore() {
			return i
		}
	}
	return len(s)
}

func appendCollapsed(out []byte, s string) []byte {
	for i := range len(s) {
		switch c := s[i]; {
		case c <= ' ':
			if len(out) > 0 && out[len(out)-1] != ' ' {
				out = append(out, ' ')
			}
		case 'A' <= c && c <= 'Z':
			out = append(out, c+'a'-'A')
		default:
			out = append(out, c)
		}
	}
	return out
}

func asciiPrefix(s string) int {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return i
		}
	}
	return len(s)
}

// plainSpacing maps all white space to a space, and drops invisible characters.
func plainSpacing(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r >= 0xAD && unicode.Is(unicode.Cf, r): // soft hyphens, zero-width and direction marks
		return -1
	}
	return r
}

func foldLoose(s string) string {
	decomposed := norm.NFKD.String(Case(s))
	// Decomposing can make new capitals, as ™ becomes TM.
	return Case(strings.Map(withoutAccent, decomposed))
}

// withoutAccent drops only the marks that writers treat as optional. In Hindi, Thai or Japanese a mark makes
// another word.
func withoutAccent(r rune) rune {
	switch {
	case 0x300 <= r && r <= 0x36F: // accents of Latin, Greek and Cyrillic
		return -1
	case 0x591 <= r && r <= 0x670 && unicode.Is(unicode.Mn, r): // vowel marks of Hebrew and Arabic
		return -1
	case r == 'ø':
		return 'o'
	case r == 'ł':
		return 'l'
	case r == 'đ':
		return 'd'
	case r == '’':
		return '\''
	}
	return r
}
