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

// phrase is a short stretch of text with the vocabulary's terms found in it.
type phrase struct {
	text   string // normalised
	hits   []hit
	senses sense
}

type hit struct {
	span
	sense sense
}

func readPhrase(text string) phrase {
	p := phrase{text: normalise(text)}
	v := knownTerms()
	for i := 0; i+minTermLength <= len(p.text); i++ {
		t := v.longestPrefix(p.text[i:])
		if t == nil {
			continue
		}
		if p.hits == nil {
			p.hits = make([]hit, 0, 4)
		}
		end := i + len(strings.TrimSuffix(t.text, " "))
		p.hits = append(p.hits, hit{span{i, end}, t.sense})
		p.senses |= t.sense
		i = end - 1
	}
	return p
}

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

// last returns the index of the last hit with any of the senses, or -1.
func (p phrase) last(s sense) int {
	for i := len(p.hits) - 1; i >= 0; i-- {
		if p.hits[i].sense.has(s) {
			return i
		}
	}
	return -1
}

// first returns the index of the first hit with any of the senses, or -1.
func (p phrase) first(s sense) int {
	for i, h := range p.hits {
		if h.sense.has(s) {
			return i
		}
	}
	return -1
}

func (p phrase) before(i int) stretch { return stretch(p.text[:p.hits[i].start+1]) }
func (p phrase) after(i int) stretch  { return stretch(p.text[p.hits[i].end:]) }

func (p phrase) between(i, j int) stretch {
	return stretch(p.text[p.hits[min(i, j)].end : p.hits[max(i, j)].start+1])
}

func (p phrase) endsWith(s sense) bool {
	i := p.last(s)
	return i >= 0 && p.after(i).words() == 0
}

func (p phrase) startsWith(s sense) bool {
	i := p.first(s)
	return i >= 0 && p.before(i).words() == 0 && !p.before(i).has(clauseMark)
}

func (p phrase) endsInColon() bool { return strings.HasSuffix(p.text, colonMark+" ") }
func (p phrase) words() int        { return stretch(p.text).words() }

// stretch is a piece of normalised text, such as what lies between two hits.
type stretch string

func (s stretch) has(marks string) bool { return strings.ContainsAny(string(s), marks) }

// words counts the whole words in s. Where no spaces are written, it estimates.
func (s stretch) words() int {
	const thaiLetter, character, word = 1, 3, 5
	size, previous := 0, rune(0)
	for _, r := range s {
		switch {
		case isUnspaced(r) && r < '\u0e80':
			size += thaiLetter
		case isUnspaced(r):
			size += character
		case previous == ' ' && r != ',' && r != ':':
			size += word
		}
		previous = r
	}
	return (size + word/2) / word
}
