package store

import (
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/match"
)

// The search index finds parts of words in any script. It holds a hash of every run of one, two and three characters
// (a gram), and of every mark. FTS5's own trigram tokenizer records each occurrence in each mail, and cannot find
// words shorter than three characters, which is most Chinese ones. Here neighbouring mails, which mostly come from
// the same few templates, share one row that lists each gram once; the mail's text then settles each hit.
// All of this is part of the file format.
const (
	blockSize = 16 // a row covers mail of one block of this many seqs
	gramBits  = 22
	// maxQueryGrams is enough to rule out nearly all blocks; more would only cost look-ups.
	maxQueryGrams = 12
)

func blockOf(seq int64) Span {
	start := seq - seq%blockSize
	return Span{After: start - 1, UpTo: start + blockSize - 1}
}

type gram uint32

// gramOf hashes up to three characters, packed 21 bits each.
func gramOf(packed uint64) gram { return gram(packed * 0x9E3779B97F4A7C15 >> (64 - gramBits)) }

func markGram(mark string) gram { return gramOf(1<<63 | uint64(crc32.ChecksumIEEE([]byte(mark)))) }

const twoRunes, threeRunes = 1<<42 - 1, 1<<63 - 1

func (g gram) appendTo(text []byte) []byte {
	const digits = "0123456789abcdefghijklmnopqrstuv"
	return append(text, digits[g>>20], digits[g>>15&31], digits[g>>10&31], digits[g>>5&31], digits[g&31], ' ')
}

// gramSet collects the grams of one row.
type gramSet struct {
	seen [1 << gramBits / 64]uint64
	all  []gram
}

func (s *gramSet) add(g gram) {
	if word, bit := &s.seen[g/64], uint64(1)<<(g%64); *word&bit == 0 {
		*word |= bit
		s.all = append(s.all, g)
	}
}

func (s *gramSet) addText(text string) {
	var window uint64
	for _, r := range text {
		window = (window<<21 | uint64(r)) & threeRunes
		s.add(gramOf(window))
		s.add(gramOf(window & twoRunes))
		if r >= utf8.RuneSelf {
			s.add(gramOf(uint64(r)))
		}
	}
}

// drain gives the row's tokens and empties the set.
func (s *gramSet) drain() string {
	text := make([]byte, 0, 6*len(s.all))
	for _, g := range s.all {
		text = g.appendTo(text)
		s.seen[g/64] = 0
	}
	s.all = s.all[:0]
	return string(text)
}

// gramExpression gives an FTS5 query that every row with a matching mail meets, or "" if the term allows none.
func gramExpression(term match.Term) string {
	var parts []string
	switch term.Op {
	case match.OpAnd, match.OpOr:
		for _, sub := range term.Sub {
			parts = append(parts, gramExpression(sub))
		}
	case match.OpLeaf:
		if term.Mark != "" {
			return string(markGram(term.Mark).appendTo(nil))
		}
		for _, needle := range term.Needles {
			parts = append(parts, needleExpression(needle))
		}
	}
	joint := " OR "
	if term.Op == match.OpAnd {
		parts, joint = slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " AND "
	}
	if len(parts) == 0 || slices.Contains(parts, "") {
		return ""
	}
	return "(" + strings.Join(parts, joint) + ")"
}

func needleExpression(needle string) string {
	var grams []gram
	var window uint64
	for _, r := range needle {
		if window = (window<<21 | uint64(r)) & threeRunes; window > twoRunes {
			grams = append(grams, gramOf(window))
		}
	}
	if grams == nil {
		if window < utf8.RuneSelf {
			return "" // nearly every mail has any one ASCII character
		}
		grams = []gram{gramOf(window)}
	}
	text := []byte{'('}
	for i := range min(len(grams), maxQueryGrams) {
		text = grams[i*len(grams)/min(len(grams), maxQueryGrams)].appendTo(text) // side by side means AND
	}
	return string(append(text, ')'))
}
