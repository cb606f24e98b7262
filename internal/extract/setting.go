package extract

import (
	"slices"
	"strings"
)

// setting is a candidate with the words around it.
type setting struct {
	candidate
	lead, trail phrase // what comes before and after it in its sentence
	detached    bool   // nothing does come before, so lead is the previous sentence or the column's heading
	field       bool   // lead ends in a colon or is the cell before
	alone       bool
	stressed    bool
}

func (p *page) setting(c candidate, sentence span) setting {
	s := setting{candidate: c, alone: p.isAlone(c.span), stressed: p.isStressed(c.span)}
	lead := span{sentence.start, c.start}
	if replaced, ok := spanAt(p.struck, c.start-len("0 ")); ok {
		lead.end = max(lead.start, replaced.start)
	}
	if s.detached = !hasWords(p.text[lead.start:lead.end]); s.detached {
		lead = p.previous(sentence)
		s.field = strings.HasSuffix(p.text[:lead.end], "\t")
		if heading, ok := p.columnHeading(c.span); ok && s.alone && (!s.field || !p.phrase(lead).endsWith(otherWord)) {
			lead, s.field = heading, true
		}
	}
	s.lead, s.trail = p.phrase(lead), p.phrase(span{c.end, sentence.end})
	s.field = s.field || s.lead.endsInColon()
	if s.detached && !s.alone && !s.field && !s.lead.endsWith(isWord) && !s.stressed {
		s.lead = phrase{} // The sentence before is about something else.
	}
	return s
}

// isNamedOtherwise reports whether the nearest words make the candidate an order number, a quantity,
// an old code or the like.
func (s setting) isNamedOtherwise() bool {
	l, at := s.lead.lastLabel()
	direct := l > noLabel && s.lead.after(at).words() <= 1
	if s.trail.startsWith(unitWord) && !direct || s.isSuperseded(at) || s.leadsToValue() && !direct {
		return true
	}
	if l == otherLabel && s.lead.after(at).words() <= 4 && !s.lead.after(at).has(clauseMark+numberMark) {
		return true
	}
	noun := s.lead.last(otherWord | numberWord | passwordWord | sampleWord)
	if noun < 0 || noun <= at || s.lead.last(enterWord) > noun {
		return false
	}
	gap := s.lead.after(noun)
	switch {
	case gap.has(numberMark) || gap.has(clauseMark) || gap.words() > 2:
		return false
	case gap.words() == 0 && !s.field && !s.detached:
		return !direct || !s.lead.hits[noun].sense.has(numberWord) && !s.stressed // "the code for order 1234"
	case l > noLabel && !s.lead.hasValue(at) && !s.lead.between(at, noun).has(clauseMark):
		return false // "the code for your account is 1234"
	case s.detached && s.lead.senses.has(confirmWord) && !s.lead.hits[noun].sense.has(numberWord|qualifierWord):
		return false // the heading "Confirm your account"
	case s.detached && !s.field && s.lead.words() > 3 && !s.lead.endsWith(isWord|numberWord):
		return false
	}
	trailing, _ := s.trail.firstLabel()
	return !s.lead.senses.has(enterWord|authWord) && (trailing <= noLabel || s.field)
}

// leadsToValue reports whether the candidate is part of another number's label, as in "code for Studio 5400 is 1234".
func (s setting) leadsToValue() bool {
	rest := s.trail.text
	if s.trail.startsWith(isWord) {
		rest = string(s.trail.after(s.trail.first(isWord)))
	} else if !strings.HasPrefix(rest, " "+colonMark) {
		return false
	}
	return strings.HasPrefix(strings.TrimLeft(rest, " "+colonMark), numberMark)
}

// isSuperseded reports whether the candidate is a code that no longer works. Its label is hit at of the lead.
func (s setting) isSuperseded(at int) bool {
	if at >= 0 && s.lead.after(at).words() <= 3 && s.lead.distance(at, oldWord|deadWord) <= 1 && !s.lead.after(at).has(numberMark) {
		return true
	}
	if !s.detached && s.lead.endsWith(oldWord) {
		return true
	}
	// The words may be about another code ("older codes no longer work"), or about later ("after ten minutes").
	dead := s.trail.first(deadWord)
	return dead >= 0 && s.trail.before(dead).words() <= 2 && !s.trail.senses.has(oldWord|secretWord) &&
		!slices.ContainsFunc(s.trail.hits[:dead], func(h hit) bool { return h.sense.has(codeWord | otpWord) })
}

// isNew reports whether the candidate's label calls it the new code.
func (s setting) isNew() bool {
	l, at := s.lead.lastLabel()
	return l > noLabel && s.lead.distance(at, newWord) <= 2 && !s.lead.after(at).has(numberMark)
}

// ownLabel returns the label in the candidate's own sentence, and whether the sentence presents the
// candidate as its point: "code: X", "code is X", "enter X", "X is your code".
func (s setting) ownLabel() (own label, introduced bool) {
	presented := s.field || s.lead.endsWith(isWord|enterWord)
	if l, at := s.lead.lastLabel(); l > noLabel {
		gap := s.lead.after(at)
		own, introduced = l, presented || gap.words() == 0 || gap.words() <= 2 && s.trail.startsWith(isWord)
		if !s.detached && !gap.has(numberMark) {
			// Many languages need no "is", and in others it is too common a word to list.
			ends := gap.words() <= 3 && s.trail.words() == 0
			introduced = introduced || ends && s.shape.isUsualNumber() || s.shape == randomMix && (ends || gap.words() <= 2)
		}
		replaces := presented && s.lead.senses.has(oldWord|deadWord) // "the old code was 1234, the new one is X"
		if gap.has(colonMark) && !s.field || s.lead.hasValue(at) && !replaces || !introduced && s.trail.endsInColon() {
			own, introduced = noLabel, false // The label's value is elsewhere.
		}
		if introduced {
			return own, true
		}
	}
	if l, at := s.trail.firstLabel(); at >= 0 && !s.trail.before(at).has(numberMark+clauseMark+colonMark) {
		words := s.trail.before(at).words()
		if l == otherLabel && words <= 4 {
			return noLabel, false
		}
		follows := s.trail.startsWith(isWord) || s.shape != year && !s.shape.isLettersOnly() && (s.detached || words == 0)
		if l > noLabel && words <= 8 && !s.trail.hasValue(at) {
			return l, presented || follows
		}
	}
	if s.trail.opensWithBracketedLabel() {
		return strongLabel, true
	}
	enter := s.trail.first(enterWord)
	told := enter >= 0 && s.trail.before(enter).words() <= 1
	if enter = s.lead.last(enterWord); enter >= 0 {
		told = told || s.lead.after(enter).words() <= 2
	}
	return own, presented || told && s.shape.isUsualNumber()
}
