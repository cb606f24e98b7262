package extract

import "strings"

const (
	// plausible is the score that makes a candidate a code.
	plausible = 6
	// namedOtherwise is the score of a candidate that the mail calls something else.
	namedOtherwise = -100

	sentencesBefore, sentencesAfter = 4, 2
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

// score weighs the evidence that c is a one-time code. The subject, or for the subject the body, is its background.
func (p *page) score(c candidate, background surroundings) int {
	sentence := p.sentenceAround(c.span)
	s := p.setting(c, sentence)
	if s.isNamedOtherwise() {
		return namedOtherwise
	}
	own, introduced := s.ownLabel()
	if !introduced && !s.alone && !s.stressed && (own == noLabel || !c.shape.isUsualNumber()) {
		return 0
	}
	if c.shape.isLettersOnly() && (p.isInLink(c.span) || c.shape == word && isLabelWord(c.code)) {
		return 0
	}
	score := int(own) + when(introduced, 2) + when(s.alone, 2) + when(s.stressed, 1) + s.shapeScore(own, introduced)
	score -= when(s.lead.senses.has(sampleWord), 2)
	if own == strongLabel && introduced {
		return score + 2 // The most that its surroundings could add, without the cost of reading them.
	}
	near := p.surroundings(sentence).and(background)
	near.senses |= s.lead.senses | s.trail.senses
	if own == noLabel {
		score += s.borrowedLabel(near) + when(s.alone && background.label > noLabel, 1)
	}
	score += when(near.senses.has(authWord|onceWord|otpWord), 1) + when(near.senses.has(secretWord), 1)
	return score - s.topicPenalty(own, near, background)
}

func (p *page) setting(c candidate, sentence span) setting {
	s := setting{candidate: c, alone: p.isAlone(c.span), stressed: p.isStressed(c.span)}
	lead := span{sentence.start, c.start}
	if s.detached = !hasWords(p.text[lead.start:lead.end]); s.detached {
		lead = p.previous(sentence)
		s.field = strings.HasSuffix(p.text[:lead.end], "\t")
		if heading, ok := p.columnHeading(c.span); ok && s.alone {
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
	if s.trail.startsWith(unitWord) && !direct || s.isSuperseded(at) {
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
	case s.detached && !s.field && s.lead.words() > 3 && !s.lead.endsWith(isWord|numberWord):
		return false
	}
	trailing, _ := s.trail.firstLabel()
	return !s.lead.senses.has(enterWord|authWord) && (trailing <= noLabel || s.field)
}

// isSuperseded reports whether the candidate is a code that no longer works. Its label is hit at of the lead.
func (s setting) isSuperseded(at int) bool {
	if at >= 0 && s.lead.after(at).words() <= 3 && s.lead.distance(at, oldWord) <= 1 && !s.lead.after(at).has(numberMark) {
		return true
	}
	if !s.detached && s.lead.endsWith(oldWord) {
		return true
	}
	dead := s.trail.first(deadWord)
	return dead >= 0 && s.trail.before(dead).words() <= 2 && s.trail.first(oldWord|codeWord|otpWord) < 0
}

// ownLabel returns the label in the candidate's own sentence, and whether the sentence presents the
// candidate as its point: "code: X", "code is X", "enter X", "X is your code".
func (s setting) ownLabel() (own label, introduced bool) {
	presented := s.field || s.lead.endsWith(isWord|enterWord)
	if l, at := s.lead.lastLabel(); l > noLabel {
		gap := s.lead.after(at)
		own, introduced = l, presented || gap.words() == 0 || gap.words() <= 2 && s.trail.startsWith(isWord)
		if !s.detached && gap.words() <= 3 && s.trail.words() == 0 && (s.shape.isUsualNumber() || s.shape == randomMix) {
			introduced = true // "Ваш код для входа 4821"
		}
		if gap.has(colonMark) && !s.field || s.lead.hasValue(at) {
			own, introduced = noLabel, false // The label already has its value.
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
	enter := s.trail.first(enterWord)
	told := enter >= 0 && s.trail.before(enter).words() <= 1
	if enter = s.lead.last(enterWord); enter >= 0 {
		told = told || s.lead.after(enter).words() <= 2
	}
	return own, presented || told && s.shape.isUsualNumber()
}

// borrowedLabel scores a candidate that has no label of its own by what is written near it.
func (s setting) borrowedLabel(near surroundings) int {
	said := s.lead.senses | s.trail.senses
	told := said.has(enterWord)
	if s.field && !told && !s.lead.endsWith(authWord|isWord) && s.lead.words() <= 4 {
		return -5 // A field with some other name.
	}
	switch {
	case s.alone && near.label > noLabel:
		return int(near.label) - 1 + when(near.senses.has(enterWord), 1)
	case s.alone:
		return -1 + when(near.senses.has(authWord|confirmWord), 1) + when(near.senses.has(enterWord), 1) + when(told || s.stressed, 1)
	case (told || s.stressed || s.lead.words() <= 3) && near.label > noLabel:
		return int(near.label) - 2
	case told && near.senses.has(authWord|confirmWord), s.field && s.lead.senses.has(authWord):
		return 2
	}
	return -2
}

func (s setting) shapeScore(own label, introduced bool) int {
	labelled := own > noLabel && introduced
	switch s.shape {
	case sixDigits:
		return 2
	case digits:
		return 1
	case randomMix:
		return 1 - when(len(s.code) > 20, 3)
	case year:
		return when(labelled, 3) - 2
	case oddNumber, name:
		return when(labelled, 2) - 4
	case randomLetters:
		return when(labelled || s.alone && len(s.code) > 5, 5) - 6
	}
	// A word has to be announced, and to stand out or be in capitals after a colon.
	capitals := s.code == strings.ToUpper(s.code)
	if labelled && (s.stressed || s.alone && (capitals || strings.Contains(s.code, "-")) || s.field && s.trail.words() == 0 && (capitals || strings.Count(s.code, "-") > 1)) {
		return -2
	}
	if capitals && s.alone && s.stressed && own > noLabel && s.lead.senses.has(isWord) {
		return -3
	}
	return namedOtherwise
}

// topicPenalty counts against a weakly labelled code in mail about a discount, an order or a booking.
func (s setting) topicPenalty(own label, near, background surroundings) int {
	if own == strongLabel || own == noLabel && near.label == strongLabel {
		return 0
	}
	said := s.lead.senses | s.trail.senses
	guarded := near.senses.has(secretWord | otpWord | onceWord)
	switch {
	case (said | background.senses).has(offerWord) && (!guarded || s.shape == name):
		return 8
	case near.senses.has(offerWord) && !guarded && !said.has(confirmWord) && !background.senses.has(authWord|confirmWord):
		return 6
	case said.has(tradeWord) && !guarded && !said.has(authWord|enterWord):
		return 7
	case near.senses.has(tradeWord) && !guarded && !near.senses.has(authWord) && (!said.has(enterWord) || !near.senses.has(confirmWord)):
		return 7
	}
	return 0
}

// surroundings sums up the sentences near a candidate.
type surroundings struct {
	senses sense
	label  label
}

func (s surroundings) and(other surroundings) surroundings {
	return surroundings{s.senses | other.senses, max(s.label, other.label)}
}

func (p *page) summary(sentence span) surroundings {
	words := p.phrase(sentence)
	return surroundings{words.senses, words.bestLabel()}
}

func (p *page) surroundings(sentence span) surroundings {
	near := p.following(sentence, sentencesAfter)
	for range sentencesBefore {
		sentence = p.previous(sentence)
		near = near.and(p.summary(sentence))
	}
	return near
}

func (p *page) following(sentence span, count int) surroundings {
	var near surroundings
	for range count {
		sentence = p.next(sentence)
		near = near.and(p.summary(sentence))
	}
	return near
}
