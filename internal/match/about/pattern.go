package about

import "strings"

// term is a word or phrase of the vocabulary.
type term struct {
	label  string // as the vocabulary spells it
	search string // normalized, with a space at each end that must be a word's edge
}

// newTerm reads a term, in which a * at either end lets the word go on.
func newTerm(written string) term {
	return term{label: strings.Trim(written, "*"), search: normalizer.Term(written)}
}

// terms is different ways to say one thing.
type terms []term

// find returns the first of the terms that normalized text has.
func (ts terms) find(text string) (term, bool) {
	for _, t := range ts {
		if strings.Contains(text, t.search) {
			return t, true
		}
	}
	return term{}, false
}

func (ts terms) in(text string) bool {
	_, found := ts.find(text)
	return found
}

// remove takes the terms out of normalized text, each with the rest of any word that it is a part of.
func (ts terms) remove(text string) string {
	for _, t := range ts {
		text = t.remove(text)
	}
	return text
}

func (t term) remove(text string) string {
	for {
		before, after, found := strings.Cut(text, t.search)
		if !found {
			return text
		}
		isSpaced := !startsUnspaced(strings.TrimSpace(t.search))
		if isSpaced && !strings.HasPrefix(t.search, " ") {
			before = before[:strings.LastIndexByte(before, ' ')+1]
		}
		if isSpaced && !strings.HasSuffix(t.search, " ") {
			_, after, _ = strings.Cut(after, " ")
		}
		text = before + " " + removedMark + " " + after
	}
}

// pattern holds for a sentence that has one of each of its sets of terms, in any order.
type pattern []terms

// find returns the terms by which the pattern holds, or nil.
func (p pattern) find(sentence string) []string {
	var labels []string
	for _, choices := range p {
		t, found := choices.find(sentence)
		if !found {
			return nil
		}
		labels = append(labels, t.label)
	}
	return labels
}

func findAny(patterns []pattern, sentence string) []string {
	for _, p := range patterns {
		if labels := p.find(sentence); labels != nil {
			return labels
		}
	}
	return nil
}
