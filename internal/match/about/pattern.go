package about

import (
	"strings"
	"unicode/utf8"
)

// term is a word or phrase of the vocabulary.
type term struct {
	label  string // as the vocabulary spells it
	search string // normalized, with a space at each end that must be a word's edge
}

// newTerm reads a term, in which a * at either end lets the word go on.
func newTerm(written string) term {
	label := strings.Trim(written, "*")
	search := normalize(label)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(search))
	if strings.HasPrefix(written, "*") || startsJoined(search[1:]) {
		search = strings.TrimPrefix(search, " ")
	}
	if strings.HasSuffix(written, "*") || isJoined(last) {
		search = strings.TrimSuffix(search, " ")
	}
	return term{label, search}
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
		for {
			before, after, found := strings.Cut(text, t.search)
			if !found {
				break
			}
			if !startsJoined(strings.TrimSpace(t.search)) {
				if !strings.HasPrefix(t.search, " ") {
					before = before[:strings.LastIndexByte(before, ' ')+1]
				}
				if !strings.HasSuffix(t.search, " ") {
					_, after, _ = strings.Cut(after, " ")
				}
			}
			text = before + " " + gap + " " + after
		}
	}
	return text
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
