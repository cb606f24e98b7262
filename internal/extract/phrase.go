package extract

import "strings"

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
