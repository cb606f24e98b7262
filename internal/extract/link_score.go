package extract

const (
	// actionable is the score that makes a link an action link.
	actionable = 1
	// convincing is the score at which the other body is not worth reading.
	convincing = 3
	// aside is taken from the score of a link that is never the action.
	aside = 30

	// keyAction is what the words of an account's mail ask a person to do.
	keyAction = authWord | confirmWord | acceptWord
)

// linkEvidence is a link with the words in and around it.
type linkEvidence struct {
	anchor
	target      target
	words       sense // of its label or, for a bare URL, of what leads up to it
	lead, trail phrase
	earlier     sense // of the sentence before lead, in the same paragraph
	bare, alone bool
	inMenu      bool // another link is right beside it
}

// evidence reads the link itself; readContext adds the words around it.
func (p *page) evidence(a anchor) linkEvidence {
	e := linkEvidence{anchor: a, target: readTarget(a.url), bare: p.wrapped || isAddress(a.label), alone: p.isAlone(a.span)}
	if !e.bare {
		e.words = readPhrase(head(a.label, sentenceReach)).senses
	}
	return e
}

// linkScore weighs the evidence that a is the link that the mail asks a person to follow.
func (p *page) linkScore(a anchor, subject sense) int {
	e := p.evidence(a)
	if a.hidden || e.target.contact || e.words.has(asideWord|browserWord) && !e.words.has(keyAction) {
		return e.target.score() - aside - when(a.hidden, aside)
	}
	p.readContext(&e)
	switch {
	case e.isAside() || e.isRefusal() || e.isExtra() && subject.has(keyAction|passwordWord|codeWord|otpWord):
		return e.score(subject) - aside
	case e.isForStrangers():
		// After "if this wasn't you", it is the action only if it stands out and has no rival.
		return when(a.button || e.alone && !e.bare && e.target.keyed && e.words.has(keyAction), convincing)
	}
	return e.score(subject)
}

func (e linkEvidence) score(subject sense) int {
	score := e.target.score() + when(e.button, 4) + when(e.alone && !e.image && (!e.target.tracker || e.bare || e.words.has(keyAction)), 1)
	switch {
	case e.words.has(keyAction):
		score += 4 - when(e.bare, 1)
	case e.words.has(actionWord|passwordWord) || !e.alone && e.lead.endsWith(actionWord):
		score += 2
	}
	topic := e.words
	if e.bare || !e.words.has(keyAction) {
		topic |= e.around()
		score += when(e.around().has(keyAction|passwordWord), 2-when(e.bare, 1))
	}
	if e.button || e.target.keyed || e.target.tracker {
		score += when(topic.has(subject&keyAction), 3) + when(topic.has(subject&passwordWord), 3)
	}
	score -= when(e.isExtra(), 3)
	score += when(e.target.keyed && (e.words|e.lead.senses|subject).has(keyAction), 2)
	score -= when(e.lead.senses.has(browserWord) && !e.button && !(e.words|e.lead.senses).has(keyAction|enterWord), 3)
	score -= when(e.image && !e.button && e.label != "", 2)
	score -= when(e.inMenu && !e.button && !e.target.keyed, 3)
	return score - when(e.target.home && !e.button, 3+when(e.bare, 2))
}

// isAside reports whether it is a logo, help, legal, social or unsubscribe link.
func (e linkEvidence) isAside() bool {
	t := e.target
	asked := e.words.has(keyAction) && (e.button || t.keyed) || e.bare && t.keyed && e.lead.last(enterWord) > e.lead.last(asideWord)
	switch {
	case t.isPersonalAction():
		return false
	case e.image && !e.words.has(keyAction|actionWord):
		return !e.isAskedPicture()
	case t.senses.has(asideWord):
		return !asked || e.bare && e.words.has(asideWord)
	case e.words.has(asideWord):
		return !asked && !t.senses.has(keyAction)
	}
	return !e.words.has(keyAction|passwordWord) && !e.button && e.around().has(asideWord)
}

// isAskedPicture reports whether a picture without words is the button that the sentence before it asks to press.
func (e linkEvidence) isAskedPicture() bool {
	said, t := e.lead.senses|e.earlier, e.target
	return e.label == "" && (t.keyed || t.tracker && said.has(actionWord)) && !t.senses.has(asideWord) &&
		said.has(keyAction) && !said.has(codeWord|otpWord|asideWord|disownWord|dismissWord)
}

// isExtra reports whether it leads to a survey, an app or an offer.
func (e linkEvidence) isExtra() bool {
	return e.words.has(extraWord) && !e.words.has(authWord|confirmWord|passwordWord) && !e.target.app && !e.target.isPersonalAction()
}

// around returns the senses of the link's sentence. A picture's is the one before it.
func (e linkEvidence) around() sense {
	return e.lead.senses | e.trail.senses | when(e.image, e.earlier)
}

// isRefusal reports whether following it declines or reports what the mail asks for.
func (e linkEvidence) isRefusal() bool {
	return e.words.has(refuseWord|disownWord) || e.target.senses.has(refuseWord) && !e.words.has(keyAction) && !e.button ||
		(e.bare || !e.button && !e.words.has(keyAction)) && e.lead.last(refuseWord) > e.lead.last(keyAction)
}

// isForStrangers reports whether it is meant for a reader who did not ask for the mail.
func (e linkEvidence) isForStrangers() bool {
	if disown := e.lead.last(disownWord); disown >= 0 {
		// "If you did not ask for this, ignore it" is over before a link on a later line.
		return e.lead.last(dismissWord) < disown
	}
	return e.earlier.has(disownWord) && !e.earlier.has(dismissWord) && !e.target.isPersonalAction()
}
