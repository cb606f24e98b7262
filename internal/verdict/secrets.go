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
	bare    map[string]bool
	lengths []int // of the bare forms, longest first
}

func newSecrets(texts ...string) secrets {
	s := secrets{bare: map[string]bool{}}
	for _, text := range texts {
		if bare, _ := lettersAndDigits(text); bare != "" {
			s.bare[bare] = true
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
		n := slices.IndexFunc(s.lengths, func(n int) bool { return i+n <= len(bare) && s.bare[bare[i:i+n]] })
		if n < 0 {
			continue
		}
		if from[i] >= kept {
			out.WriteString(text[kept:from[i]] + hidden)
		}
		last := from[i+s.lengths[n]-1]
		_, size := utf8.DecodeRuneInString(text[last:])
		kept = max(kept, last+size)
	}
	return out.String() + text[kept:]
}

// lettersAndDigits returns a text's letters and digits, folded, and where in the text each of those bytes came from.
func lettersAndDigits(text string) (bare string, from []int) {
	var out []byte
	for i, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			for _, c := range []byte(fold.Loose(string(r))) {
				out = append(out, c)
				from = append(from, i)
			}
		}
	}
	return string(out), from
}
