package vocabulary

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/fold"
)

// Normalizer reduces text to folded words with one space before and after each, so that a substring search finds
// whole words.
type Normalizer struct {
	// IsUnspaced tells the scripts in which a term is found anywhere, even inside a word.
	IsUnspaced func(rune) bool
	// FindSymbols returns, in order, the pieces of folded text that are kept as symbols, such as "#" for a number.
	// All other punctuation is dropped. It may be nil.
	FindSymbols func(folded string) []Symbol
}

// Symbol is a word that replaces the bytes from Start up to End.
type Symbol struct {
	Start, End int
	Word       string
}

// Normalize returns the normalized form of text.
func (n Normalizer) Normalize(text string) string {
	folded := fold.Loose(text)
	var symbols []Symbol
	if n.FindSymbols != nil {
		symbols = n.FindSymbols(folded)
	}
	var buffer [512]byte // Most sentences fit, and then only the result is allocated.
	out := append(buffer[:0], ' ')
	done := 0
	for _, symbol := range symbols {
		out = n.appendWords(out, folded[done:symbol.Start])
		out = append(out, symbol.Word...)
		out = endWord(out)
		done = symbol.End
	}
	return string(n.appendWords(out, folded[done:]))
}

func (n Normalizer) appendWords(out []byte, folded string) []byte {
	wasUnspaced := false
	for _, r := range folded {
		if 'a' <= r && r <= 'z' && !wasUnspaced {
			out = append(out, byte(r)) // the commonest case, taken first for speed
			continue
		}
		if !isWordRune(r) {
			out = endWord(out)
			continue
		}
		isUnspaced := r >= utf8.RuneSelf && n.IsUnspaced(r)
		if isUnspaced != wasUnspaced {
			out = endWord(out)
		}
		out = utf8.AppendRune(out, r)
		wasUnspaced = isUnspaced
	}
	return endWord(out)
}

func endWord(out []byte) []byte {
	if out[len(out)-1] == ' ' {
		return out
	}
	return append(out, ' ')
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return chars.IsAlnum(byte(r))
	}
	return chars.IsLetterOrDigit(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

// Term returns the substring that normalized text has if it has the written term.
func (n Normalizer) Term(written string) string {
	term := n.Normalize(strings.Trim(written, "*"))
	words := strings.TrimSpace(term)
	if words == "" {
		return term
	}
	if strings.HasPrefix(written, "*") || n.IsUnspaced(chars.First(words)) {
		term = strings.TrimPrefix(term, " ")
	}
	if strings.HasSuffix(written, "*") || n.IsUnspaced(chars.Last(words)) {
		term = strings.TrimSuffix(term, " ")
	}
	return term
}
