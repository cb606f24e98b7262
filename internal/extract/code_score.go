package extract

import "strings"

const (
	// plausible is the score that makes a candidate a code.
	plausible = 6
	// namedOtherwise is the score of a candidate that the mail calls something else.
	namedOtherwise = -100
)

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
	if c.shape.isLettersOnly() && (p.isInLink(c.span) || c.shape == word && isKnownWord(c.code)) {
		return 0
	}
	score := int(own) + when(introduced, 2) + when(s.alone, 2) + when(s.stressed, 1) + s.shapeScore(own, introduced)
	score += when(introduced && s.isNew(), 4)
	if sample := s.lead.last(sampleWord); sample >= 0 && !s.lead.after(sample).has(numberMark) {
		score -= 2
	}
	if own == strongLabel && introduced {
		return score + 2 // The most that its surroundings could add, without the cost of reading them.
	}
	near := p.surroundings(sentence).and(background)
	near.senses |= s.lead.senses | s.trail.senses
	if own == noLabel {
		score += s.borrowedLabel(near)
	} else if s.alone && !introduced {
		score += when(near.senses.has(enterWord), 1)
	}
	score += when(s.alone && !introduced && background.label > noLabel, 2)
	score += when(near.senses.has(authWord|onceWord|otpWord|deadWord), 1) + when(near.senses.has(secretWord), 1)
	return score - s.topicPenalty(own, introduced, near, background)
}

// borrowedLabel scores a candidate that has no label of its own by what is written near it.
func (s setting) borrowedLabel(near surroundings) int {
	said := s.lead.senses | s.trail.senses
	told := said.has(enterWord)
	if s.field && !told && !s.lead.endsWith(authWord) && !s.lead.senses.has(isWord) && s.lead.words() <= 4 {
		return -5 // A field with some other name.
	}
	switch {
	case s.alone && near.label > noLabel:
		return int(near.label) - 1 + when(near.senses.has(enterWord), 1)
	case s.alone:
		return -1 + when(near.senses.has(authWord|confirmWord), 1) + when(near.senses.has(enterWord), 1) + when(told || s.stressed, 1)
	case told && near.senses.has(authWord|confirmWord), s.field && s.lead.senses.has(authWord):
		return max(2, int(near.label)-2)
	case (told || s.stressed || s.lead.words() <= 3) && near.label > noLabel:
		return int(near.label) - 2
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
		return when(labelled || s.alone && len(s.code) > 5, 6) - 6
	}
	if own > noLabel && s.wordStandsOut(own, introduced) {
		return -2
	}
	return -20
}

// wordStandsOut reports whether letters that may be a word are set apart enough to be the labelled code.
func (s setting) wordStandsOut(own label, introduced bool) bool {
	capitals, hyphens := s.code == strings.ToUpper(s.code), strings.Count(s.code, "-")
	if !introduced {
		return capitals && s.alone && s.stressed && s.lead.senses.has(isWord) && s.lead.senses.has(enterWord)
	}
	last := s.trail.words() == 0 && (s.field || own == strongLabel)
	return s.stressed || s.alone && (capitals || hyphens > 0) || last && (capitals || hyphens > 1)
}

// topicPenalty counts against a weakly labelled code in mail about a discount, an order or a booking.
func (s setting) topicPenalty(own label, introduced bool, near, background surroundings) int {
	if own == strongLabel || own == noLabel && near.label == strongLabel {
		return 0
	}
	said := s.lead.senses | s.trail.senses
	guarded := near.senses.has(secretWord | otpWord | onceWord)
	offer := s.lead.last(offerWord)
	offered := s.trail.senses.has(offerWord) || offer >= 0 && !s.lead.after(offer).has(clauseMark)
	// A sign-up mail may well promise a discount, but a discount code is seldom all digits.
	signingUp := near.senses.has(authWord|confirmWord|acceptWord) && (s.shape.isUsualNumber() || background.senses.has(authWord))
	switch {
	case near.senses.has(offerWord) && (s.shape == name || !guarded && (offered || !signingUp)):
		return 8
	case own == bareLabel && introduced && s.shape.isUsualNumber() && s.lead.words()+s.trail.words() > 1 &&
		(!said.has(tradeWord) || strings.Contains(s.lead.text+s.trail.text, numberMark)):
		return 0 // "Your code is X" is not how a mail gives its order number.
	case said.has(tradeWord) && !guarded && !said.has(authWord|enterWord):
		return 7
	case max(own, near.label) == confirmLabel && s.shape.isUsualNumber() && !background.senses.has(tradeWord):
		return 0 // Many languages call a one-time code a confirmation code, and a booking's has a subject that says so.
	case near.senses.has(tradeWord) && !guarded && !near.senses.has(authWord) && (!said.has(enterWord) || !near.senses.has(confirmWord)):
		return 7
	}
	return 0
}
