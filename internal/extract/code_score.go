package extract

import "strings"

// codeEvidence is all that a candidate is scored on.
type codeEvidence struct {
	codeContext
	label        label   // in its own sentence
	isIntroduced bool    // it is the point of its sentence
	topic        summary // of the subject or, for a candidate in the subject, of the start of the body
	near         summary // of its own sentence, those near it and the topic
}

// scoreCode weighs the evidence that c is a one-time code. It asks for the topic only if the sentence does not decide.
func scoreCode(d *document, c candidate, topic func() summary) int {
	sentence := d.sentenceAround(c.Span)
	e := codeEvidence{codeContext: readCodeContext(d, c, sentence)}
	if e.isOtherNumber() {
		return otherNumberScore
	}
	e.label, e.isIntroduced = e.ownLabel()
	isLabelledNumber := e.label != noLabel && c.shape.isUsualNumber()
	if !e.isIntroduced && !e.isAlone && !e.isEmphasized && !isLabelledNumber {
		return 0
	}
	if c.shape.isLettersOnly() && d.IsInLink(c.Start) || c.shape.isLettersOnly() && isNameOrPlaceholder(c) {
		return 0
	}

	score := e.sentenceScore() + e.shapeScore()
	if e.label == strongLabel && e.isIntroduced {
		// This is the most that its surroundings could add, so they need not be read.
		return score + authNearbyWeight + secretNearbyWeight
	}
	if score+maxSurroundingsScore < minCodeScore {
		return score
	}
	e.topic = topic()
	e.near = d.summarizeAround(sentence).merge(e.topic)
	e.near.classes |= e.sentenceClasses()
	return score + e.surroundingsScore() - e.topicPenalty()
}

// isNameOrPlaceholder tells letters such as "otpCode" or "NULL", which a broken template leaves in place of a code.
func isNameOrPlaceholder(c candidate) bool {
	return c.shape == wordLike && isKnownWord(c.code) || isPlaceholder(c.code, pieces(c.code))
}

func (e *codeEvidence) sentenceScore() int {
	score := e.label.weight()
	if e.isIntroduced {
		score += introducedWeight
	}
	if e.isIntroduced && e.isNew() {
		score += newCodeWeight
	}
	if e.isAlone {
		score += aloneWeight
	}
	if e.isEmphasized {
		score += emphasizedWeight
	}
	if e.isExample() {
		score -= examplePenalty
	}
	return score
}

func (e *codeEvidence) shapeScore() int {
	const maxUsualMixLength, minLoneLettersLength = 20, 6
	isLabelled := e.label > noLabel && e.isIntroduced
	switch e.shape {
	case sixDigits:
		return sixDigitsWeight
	case someDigits:
		return someDigitsWeight
	case randomMix:
		if len(e.code) > maxUsualMixLength {
			return -longMixPenalty
		}
		return randomMixWeight
	case yearLike:
		if isLabelled {
			return labelledYearWeight
		}
		return -yearPenalty
	case phoneLike, nameLike:
		if isLabelled {
			return -labelledOddShapePenalty
		}
		return -oddShapePenalty
	case randomLetters:
		if isLabelled || e.isAlone && len(e.code) >= minLoneLettersLength {
			return 0
		}
		return -randomLettersPenalty
	}
	if e.label > noLabel && e.wordStandsOut() {
		return -wordThatStandsOutPenalty
	}
	return -wordPenalty
}

// wordStandsOut reports whether letters that may be a word are set apart enough to be the labelled code.
func (e *codeEvidence) wordStandsOut() bool {
	isCapitals := e.code == strings.ToUpper(e.code)
	if !e.isIntroduced {
		return isCapitals && e.isAlone && e.isEmphasized && e.before.has(isWord) && e.before.has(enterWord)
	}
	hyphens := strings.Count(e.code, "-")
	endsSentence := e.after.words() == 0 && (e.isField || e.label == strongLabel)
	return e.isEmphasized || e.isAlone && (isCapitals || hyphens > 0) || endsSentence && (isCapitals || hyphens > 1)
}

func (e *codeEvidence) surroundingsScore() int {
	score := 0
	isOnlySetApart := e.isAlone && !e.isIntroduced
	if e.label == noLabel {
		score += e.unlabelledScore()
	} else if isOnlySetApart && e.near.has(enterWord) {
		score += enterNearbyWeight
	}
	if isOnlySetApart && e.topic.label > noLabel {
		score += labelInTopicWeight
	}
	if e.near.has(authWord | onceWord | otpWord | expiredWord) {
		score += authNearbyWeight
	}
	if e.near.has(secretWord) {
		score += secretNearbyWeight
	}
	return score
}

// unlabelledScore scores a candidate that has no label of its own by what is written near it.
func (e *codeEvidence) unlabelledScore() int {
	saysEnter := e.sentenceClasses().has(enterWord)
	hasShortName := e.isField && e.before.words() <= 4 && !e.before.has(isWord)
	if hasShortName && !saysEnter && !e.before.endsWith(authWord) {
		return -otherFieldPenalty
	}
	if e.isAlone {
		return e.unlabelledAloneScore(saysEnter)
	}
	fromNearbyLabel := e.near.label.weight() - unlabelledPenalty
	if saysEnter && e.near.has(authWord|confirmWord) || e.isField && e.before.has(authWord) {
		return max(askedToSignInWeight, fromNearbyLabel)
	}
	if saysEnter || e.isEmphasized || e.before.words() <= 3 {
		return fromNearbyLabel
	}
	return -unlabelledPenalty
}

func (e *codeEvidence) unlabelledAloneScore(saysEnter bool) int {
	score := e.near.label.weight() - unlabelledAlonePenalty
	if e.near.has(enterWord) {
		score += enterNearbyWeight
	}
	if e.near.label > noLabel {
		return score
	}
	if e.near.has(authWord | confirmWord) {
		score += authNearbyWeight
	}
	if saysEnter || e.isEmphasized {
		score += pointedOutWeight
	}
	return score
}
