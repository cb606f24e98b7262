package extract

import "github.com/catcher-mail/catcher/internal/page"

// How many sentences on each side of a candidate's own are its surroundings.
const (
	sentencesBefore = 4
	sentencesAfter  = 2
)

// summary sums up some sentences.
type summary struct {
	classes wordClass
	label   label // the best one
}

func (s summary) has(classes wordClass) bool { return s.classes.has(classes) }

func (s summary) merge(other summary) summary {
	return summary{classes: s.classes | other.classes, label: max(s.label, other.label)}
}

func (d *document) summarize(sentence page.Span) summary {
	p := d.phrase(sentence)
	if p.has(warningWord) {
		return summary{classes: p.classes} // "We never ask for your code" labels nothing.
	}
	return summary{classes: p.classes, label: p.bestLabel()}
}

func (d *document) summarizeAround(sentence page.Span) summary {
	near := d.summarizeAfter(sentence, sentencesAfter)
	for range sentencesBefore {
		sentence = d.sentenceBefore(sentence)
		near = near.merge(d.summarize(sentence))
	}
	return near
}

func (d *document) summarizeAfter(sentence page.Span, count int) summary {
	var near summary
	for range count {
		sentence = d.sentenceAfter(sentence)
		near = near.merge(d.summarize(sentence))
	}
	return near
}
