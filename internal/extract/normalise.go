package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/fold"
)

// Punctuation that survives in normalised text, each as a word of its own.
const (
	clauseMark = "," // commas, semicolons and round brackets
	colonMark  = ":"
	numberMark = "#" // a number long enough to be a code
)

// normalise returns folded words between single spaces, with a space at each end.
func normalise(text string) string {
	text = fold.Loose(text)
	out := append(make([]byte, 0, len(text)+16), ' ')
	endWord := func() {
		if out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	mark := func(word string) {
		endWord()
		out = append(append(out, word...), ' ')
	}
	for i, plainUntil, unspaced := 0, 0, false; i < len(text); {
		if i >= plainUntil && isAlnum(text[i]) {
			n, address := asciiRun(text[i:])
			if plainUntil = i + n; address {
				mark("@")
				i = plainUntil
				continue
			}
		}
		r, size := rune(text[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[i:])
		}
		switch {
		case isDigit(text[i]) && leadingDigits(text[i:]) >= minCodeLength:
			size = leadingDigits(text[i:])
			mark(numberMark)
		case isAlnum(text[i]), r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r)):
			if now := isUnspaced(r); now != unspaced {
				unspaced = now
				endWord()
			}
			out = append(out, text[i:i+size]...)
		case r == ':':
			mark(colonMark)
		case r == '%':
			mark("%")
		case r == ',' || r == ';' || r == '(' || r == ')' || r == '、' || r == '،' || r == '|':
			mark(clauseMark)
		default:
			endWord()
		}
		i += size
	}
	endWord()
	return string(out)
}

// asciiRun measures the word at the start of s, and reports whether it is a URL, mail address or host
// name. The words inside those are not the writer's.
func asciiRun(s string) (n int, address bool) {
	for ; n < len(s) && ' ' < s[n] && s[n] < utf8.RuneSelf && s[n] != ','; n++ {
		switch c := s[n]; {
		case c == ':' && !strings.HasPrefix(s[n:], "://") && !address:
			return n, false
		case c == '@' || c == '=' || c == ':':
			address = true
		case c == '.' && n > 1 && n+2 < len(s) && isLetter(s[n+1]) && isLetter(s[n+2]):
			address = true
		}
	}
	if address {
		n = len(strings.TrimRight(s[:n], ":)"))
	}
	return n, address
}

func leadingDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}
