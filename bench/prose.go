package main

import (
	"math/rand/v2"
	"strings"
)

// newVocabulary lists words from common to rare: English ones first, then 40,000 made of English-like syllables.
func newVocabulary() []string {
	words := strings.Fields(`the to and of a you your in for is on we with that this it our are from be at as have
		will can or by all new more about now team order account week update today shipping support plan delivery
		customer settings product free offer price store review schedule members report café über résumé`)
	onsets := strings.Fields(
		"b c d f g h j k l m n p r s t v w z bl br ch cl cr dr fl fr gl gr pl pr qu sc sh sl sp st str th tr wh",
	)
	vowels := strings.Fields("a e i o u a e i o u a e i o ai ea ee ie oa oo ou y é")
	codas := append(strings.Fields("b ck d g l ll m n nd ng nt p r rd s ss st t x"), make([]string, 14)...)
	random := rand.New(rand.NewPCG(0, 0))
	for range 40_000 {
		var word string
		for range 1 + random.IntN(3) {
			word += pick(random, onsets) + pick(random, vowels) + pick(random, codas)
		}
		words = append(words, word)
	}
	return words
}

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }

// An textWriter writes sentences whose word frequencies follow Zipf's law, as those of real text do.
type textWriter struct {
	random     *rand.Rand
	rank       *rand.Zipf
	vocabulary []string
}

func newTextWriter(random *rand.Rand, vocabulary []string) textWriter {
	return textWriter{random, rand.NewZipf(random, 1.05, 2, uint64(len(vocabulary)-1)), vocabulary}
}

func (a textWriter) words(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = a.vocabulary[a.rank.Uint64()]
	}
	return strings.Join(words, " ")
}

func (a textWriter) sentence() string {
	return pick(a.random, []string{"The ", "We ", "You ", "Our ", "This ", "It’s "}) + a.words(6+a.random.IntN(8)) + "."
}

func (a textWriter) paragraph() string { return a.sentence() + " " + a.sentence() + " " + a.sentence() }
