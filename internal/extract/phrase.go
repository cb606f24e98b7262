package extract

import (
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
)

// phrase is a short piece of text with the vocabulary's terms found in it.
type phrase struct {
	text    string // normalized
	hits    []hit
	classes wordClass // of all its hits
}

// hit is a term found in a phrase.
type hit struct {
	start, end int
	classes    wordClass
}

func readPhrase(text string) phrase {
	p := phrase{text: normalizer.Normalize(text)}
	index := knownTerms()
	for i := 0; i+minTermLength <= len(p.text); {
		t := index.longestPrefix(p.text[i:])
		if t == nil {
			i++
			continue
		}
		if p.hits == nil {
			p.hits = make([]hit, 0, 4)
		}
		end := i + len(strings.TrimSuffix(t.text, " ")) // The space may also start the next term.
		p.hits = append(p.hits, hit{start: i, end: end, classes: t.classes})
		p.classes |= t.classes
		i = end
	}
	return p
}

// classesOf returns the classes of the words at the start of a text, such as a link's label.
func classesOf(text string) wordClass {
	return readPhrase(chars.Head(text, maxSentenceBytes)).classes
}

func isKnownWord(word string) bool { return classesOf(word) != 0 }

func (p phrase) has(classes wordClass) bool { return p.classes.has(classes) }

// last returns the index of the last hit with any of the classes, or -1.
func (p phrase) last(classes wordClass) int {
	for i := len(p.hits) - 1; i >= 0; i-- {
		if p.hits[i].classes.has(classes) {
			return i
		}
	}
	return -1
}

// first returns the index of the first hit with any of the classes, or -1.
func (p phrase) first(classes wordClass) int {
	return slices.IndexFunc(p.hits, func(h hit) bool { return h.classes.has(classes) })
}

func (p phrase) before(i int) fragment { return fragment(p.text[:p.hits[i].start+1]) }
func (p phrase) after(i int) fragment  { return fragment(p.text[p.hits[i].end:]) }

func (p phrase) between(i, j int) fragment {
	return fragment(p.text[p.hits[min(i, j)].end : p.hits[max(i, j)].start+1])
}

func (p phrase) endsWith(classes wordClass) bool {
	i := p.last(classes)
	return i >= 0 && p.after(i).words() == 0
}

func (p phrase) startsWith(classes wordClass) bool {
	i := p.first(classes)
	return i >= 0 && p.before(i).words() == 0 && !p.before(i).has(clauseMark)
}

func (p phrase) endsInColon() bool { return strings.HasSuffix(p.text, colonMark+" ") }
func (p phrase) words() int        { return fragment(p.text).words() }

// fragment is a piece of normalized text, such as what lies between two hits.
type fragment string

// has reports whether f has any of the marks.
func (f fragment) has(marks string) bool { return strings.ContainsAny(string(f), marks) }

// words counts the whole words in f. Where no spaces are written, it estimates.
func (f fragment) words() int {
	// Sizes are in fifths of a word.
	const thaiLetterSize, characterSize, wordSize = 1, 3, 5
	const lastThai = '\u0e7f'
	size := 0
	previous := rune(0)
	for _, r := range f {
		switch {
		case chars.IsUnspaced(r) && r <= lastThai:
			size += thaiLetterSize
		case chars.IsUnspaced(r):
			size += characterSize
		case previous == ' ' && r != ',' && r != ':':
			size += wordSize
		}
		previous = r
	}
	return (size + wordSize/2) / wordSize
}
