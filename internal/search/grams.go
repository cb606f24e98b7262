package search

import (
	"hash/crc32"
	"unicode/utf8"
)

// The index finds parts of words in any script. It holds a hash of every run of one, two and three characters (a
// gram), and of every index token. FTS5's own trigram tokenizer records each occurrence in each mail, and cannot find
// words shorter than three characters, which is most Chinese ones. Here neighbouring mails, which mostly come from
// the same few templates, share one row that lists each gram once; each mail's own text then decides a hit.
const (
	gramBits = 22
	runeBits = 21

	// Masks for a window of characters, packed runeBits each.
	twoRunes   = 1<<(2*runeBits) - 1
	threeRunes = 1<<(3*runeBits) - 1
)

type gram uint32

// maxRowGrams bounds the memory and the room that one row takes. Prose has far fewer, at any length.
const maxRowGrams = 100_000

// anyGram is the only word of a row whose mail has too many grams, or was not parsed. Every search reads that mail.
// No hash has this value.
const anyGram gram = 1 << gramBits

// gramOf is Fibonacci hashing.
func gramOf(window uint64) gram { return gram(window * 0x9E3779B97F4A7C15 >> (64 - gramBits)) }

// tokenGram sets the one bit that no window of characters has.
func tokenGram(token string) gram { return gramOf(1<<63 | uint64(crc32.ChecksumIEEE([]byte(token)))) }

func slide(window uint64, r rune) uint64 { return (window<<runeBits | uint64(r)) & threeRunes }

// appendTo writes the gram as one FTS5 word and a space.
func (g gram) appendTo(text []byte) []byte {
	const digits = "0123456789abcdefghijklmnopqrstuv"
	return append(text, digits[g>>20], digits[g>>15&31], digits[g>>10&31], digits[g>>5&31], digits[g&31], ' ')
}

// gramSet collects the grams of one row.
type gramSet struct {
	seen   [1 << gramBits / 64]uint64 // one bit for each gram
	all    []gram
	hasAny bool // the row gets anyGram instead
}

func (s *gramSet) add(g gram) {
	bit := uint64(1) << (g % 64)
	if s.seen[g/64]&bit == 0 {
		s.seen[g/64] |= bit
		s.all = append(s.all, g)
		s.hasAny = s.hasAny || len(s.all) > maxRowGrams
	}
}

func (s *gramSet) addText(text string) {
	var window uint64
	for _, r := range text {
		if s.hasAny {
			return
		}
		window = slide(window, r)
		s.add(gramOf(window))
		s.add(gramOf(window & twoRunes))
		if r >= utf8.RuneSelf {
			s.add(gramOf(uint64(r)))
		}
	}
}

// drain returns the row's words and empties the set.
func (s *gramSet) drain() string {
	text := make([]byte, 0, 6*len(s.all))
	for _, g := range s.all {
		text = g.appendTo(text)
	}
	if s.hasAny {
		text = anyGram.appendTo(nil)
	}
	s.reset()
	return string(text)
}

func (s *gramSet) reset() {
	for _, g := range s.all {
		s.seen[g/64] = 0
	}
	s.all = s.all[:0]
	s.hasAny = false
}
