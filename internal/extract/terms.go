package extract

import (
	"cmp"
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/catcher-mail/catcher/internal/vocabulary"
)

// Each line of these files is "class: term, term"; package vocabulary describes the format. All languages apply at
// once, so a term is listed only once, and one that is a common word in another language is left out.
//
//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

const (
	bucketBits    = 13
	bucketCount   = 1 << bucketBits
	minTermLength = 3
)

type term struct {
	text    string // normalized, with a space on each side that must end a word
	classes wordClass
	key     uint32 // keyOf(text); comparing it first spares reading the text
}

// termIndex is a hash table of terms by their first bytes. It is looked up at every byte of a phrase.
type termIndex struct {
	terms        []term // by bucket, and in each bucket the longest first
	bucketStarts [bucketCount + 1]uint16
}

var knownTerms = sync.OnceValue(func() *termIndex { return newTermIndex(readTerms()) })

func readTerms() map[string]wordClass {
	classes := map[string]wordClass{}
	for _, file := range vocabulary.ReadDir(vocabularyFiles, "vocabulary") {
		for name, value := range vocabulary.Lines(file) {
			for _, written := range vocabulary.Split(value) {
				classes[normalizer.Term(written)] |= classesByName[name]
			}
		}
	}
	return classes
}

func newTermIndex(classes map[string]wordClass) *termIndex {
	index := &termIndex{terms: make([]term, 0, len(classes))}
	for text, class := range classes {
		index.terms = append(index.terms, term{text: text, classes: class, key: keyOf(text)})
		index.bucketStarts[bucket(keyOf(text))+1]++
	}
	slices.SortFunc(index.terms, func(a, b term) int {
		return cmp.Or(bucket(a.key)-bucket(b.key), len(b.text)-len(a.text))
	})
	for i := range bucketCount {
		index.bucketStarts[i+1] += index.bucketStarts[i]
	}
	return index
}

// keyOf returns the first four bytes of s, or three where those may be a whole term.
func keyOf(s string) uint32 {
	const firstOfThreeByteRunes = 0xE0
	key := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16
	if len(s) > minTermLength && s[0] < firstOfThreeByteRunes && s[2] != ' ' {
		key |= uint32(s[3]) << 24
	}
	return key
}

func bucket(key uint32) int {
	const knuthMultiplier = 2654435761
	return int(key * knuthMultiplier >> (32 - bucketBits))
}

// longestPrefix returns the longest term that s starts with, or nil.
func (index *termIndex) longestPrefix(s string) *term {
	key := keyOf(s)
	b := bucket(key)
	for i := index.bucketStarts[b]; i < index.bucketStarts[b+1]; i++ {
		t := &index.terms[i]
		if t.key == key && strings.HasPrefix(s, t.text) {
			return t
		}
	}
	return nil
}
