package verdict

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/fold"
)

// secrets finds any of many texts, in any case and however they are grouped, at a cost that does not grow with their number.
type secrets struct {
	bare    map[string]symbols // by the letters and digits of each
	lengths []int              // of the bare forms, longest first
}

// symbols are what a secret has before its first letter or digit, and after its last.
type symbols struct{ before, after string }

func symbolsOf(secret string) symbols {
	return symbols{
		before: strings.TrimSuffix(secret, strings.TrimLeftFunc(secret, isSymbol)),
		after:  strings.TrimPrefix(secret, strings.TrimRightFunc(secret, isSymbol)),
	}
}

func isSymbol(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func newSecrets(texts ...string) secrets {
	s := secrets{bare: map[string]symbols{}}
	for _, text := range texts {
		if bare, _ := lettersAndDigits(text); bare != "" {
			s.bare[bare] = symbolsOf(text)
			s.lengths = append(s.lengths, len(bare))
		}
	}
	slices.Sort(s.lengths)
	slices.Reverse(s.lengths)
	s.lengths = slices.Compact(s.lengths)
	return s
}

func (s secrets) hide(text string) string {
	if len(s.bare) == 0 {
		return text
	}
	bare, from := lettersAndDigits(text)
	var out strings.Builder
	kept := 0
	for i := range len(bare) {
		length, around := s.longestAtStart(bare[i:])
		if length == 0 {
			continue
		}
		if from[i] >= kept {
			out.WriteString(strings.TrimSuffix(text[kept:from[i]], around.before) + hidden)
		}
		last := from[i+length-1]
		_, size := utf8.DecodeRuneInString(text[last:])
		end := last + size
		if strings.HasPrefix(text[end:], around.after) {
			end += len(around.after)
		}
		kept = max(kept, end)
	}
	return out.String() + text[kept:]
}

// longestAtStart returns the length of the longest secret that a bare text starts with, or 0.
func (s secrets) longestAtStart(bare string) (int, symbols) {
	for _, length := range s.lengths {
		if length > len(bare) {
			continue
		}
		if around, found := s.bare[bare[:length]]; found {
			return length, around
		}
	}
	return 0, symbols{}
}

// lettersAndDigits returns a text's letters and digits, folded, and where in the text each of those bytes came from.
func lettersAndDigits(text string) (bare string, from []int) {
	var out []byte
	for i, r := range text {
		if !isSymbol(r) {
			for _, c := range []byte(fold.Loose(string(r))) {
				out = append(out, c)
				from = append(from, i)
			}
		}
	}
	return string(out), from
}
