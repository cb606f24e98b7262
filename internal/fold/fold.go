// Package fold reduces text to the forms in which it is compared.
package fold

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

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
	return strings.ReplaceAll(strings.ReplaceAll(folded, "i\u0307", "i"), "ı", "i")
}

// Words is Case with invisible characters dropped and white space collapsed.
func Words(s string) string { return collapse(s, Case) }

// Loose is Words with accents and character width folded too.
func Loose(s string) string { return collapse(s, bare) }

// LooseLines is Loose for several texts, each on a line of its own. It copies a large text only twice.
func LooseLines(texts []string) string {
	size := 0
	for _, text := range texts {
		size += len(text) + 1
	}
	out := make([]byte, 0, size)
	for _, text := range texts {
		out = append(append(out, appendFolded(out[len(out):], text, bare)...), '\n')
	}
	return string(out)
}

func collapse(s string, foldOther func(string) string) string {
	return string(appendFolded(make([]byte, 0, len(s)), s, foldOther))
}

// appendFolded fills an empty buffer. It lowers ASCII itself and hands only the other stretches to the far slower foldOther.
func appendFolded(out []byte, s string, foldOther func(string) string) []byte {
	for s != "" {
		n := asciiPrefix(s)
		if 0 < n && n < len(s) {
			n-- // a combining mark may follow, and belongs with this letter
		}
		out, s = appendCollapsed(out, s[:n]), s[n:]
		for n = min(1, len(s)); n < len(s) && (s[n] >= utf8.RuneSelf || s[n] == ' '); {
			n++
		}
		if n > 0 {
			out, s = appendCollapsed(out, foldOther(strings.Map(visible, s[:n]))), s[n:]
		}
	}
	return bytes.TrimSuffix(out, []byte(" "))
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

func visible(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r >= 0xAD && unicode.Is(unicode.Cf, r): // soft hyphens, zero-width and direction marks
		return -1
	}
	return r
}

func bare(s string) string {
	return Case(strings.Map(unaccented, norm.NFKD.String(Case(s))))
}

// unaccented drops only the marks that writers treat as optional: in Hindi, Thai or Japanese a mark makes another word.
func unaccented(r rune) rune {
	switch {
	case 0x300 <= r && r <= 0x36F, 0x591 <= r && r <= 0x670 && unicode.Is(unicode.Mn, r):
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
