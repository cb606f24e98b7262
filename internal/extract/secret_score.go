package extract

import (
	"slices"
	"strings"
)

// secretEvidence is all that a secret is scored on.
type secretEvidence struct {
	codeEvidence
	secret secret
	name   secretLabel
}

func readSecretEvidence(d *document, s secret) *secretEvidence {
	sentence := d.sentenceAround(s.Span)
	c := candidate{Span: s.Span, code: s.value, shape: s.look.shape()}
	e := &secretEvidence{secret: s}
	e.codeContext = readCodeContext(d, c, sentence)
	e.name = e.secretLabelBefore()
	if e.name.tie == noTie {
		e.name = e.secretLabelAfter()
	}
	return e
}

// score weighs the evidence that it is the mail's secret. It returns 0 if nothing labels it closely enough.
func (e *secretEvidence) score(d *document, topic func() summary) int {
	hasOwnLabel := e.fitsLabel(d)
	if !hasOwnLabel && (e.name.tie != noTie || !e.mayHaveNearbyLabel()) {
		return 0
	}
	e.topic = topic()
	e.near = d.summarizeAround(d.sentenceAround(e.Span)).merge(e.topic)
	e.near.classes |= e.sentenceClasses()
	if !hasOwnLabel {
		return e.nearbyScore()
	}
	e.label = e.name.strength
	if e.isDiscountOrOrderCode() {
		return 0
	}
	return e.labelledScore()
}

func (e *secretEvidence) isDiscountOrOrderCode() bool {
	if e.name.isPasswordOrKey() && e.secret.look != numberLook {
		return false
	}
	penalty := e.topicPenalty()
	return penalty == offerPenalty || penalty == tradePenalty && len(e.code) <= maxDigits
}

// isWhole reports whether it is known where the secret starts and ends.
func (e *secretEvidence) isWhole() bool {
	// Some languages have one word for a code and a password.
	isTemporaryMix := e.before.has(onceWord) && !e.name.classes.has(keyWord) && !isShortCode(e.code)
	mayBePassword := e.name.classes.has(passwordWord) || isTemporaryMix || e.name.tie == noTie && e.near.has(passwordWord)
	return e.secret.certainty == certain || e.secret.certainty == certainUnlessPassword && !mayBePassword
}

// shape returns the nearest shape of a short code.
func (l look) shape() shape {
	if l == nameLook {
		return nameLike
	}
	return randomMix
}

// fitsLabel reports whether the label is close enough for a value of this look.
func (e *secretEvidence) fitsLabel(d *document) bool {
	if e.name.tie == noTie || !e.name.isPasswordOrKey() && e.isNumberWithWords() {
		return false
	}
	isDirect := e.name.tie == directTie
	isSetApart := e.isField || e.isAlone || e.isEmphasized
	isPresented := isSetApart || e.before.endsWith(isWord)
	switch e.secret.look {
	case wordLook:
		endsLine := d.restOfLine(e.End) == ""
		return isDirect && (e.isField && endsLine || e.isAlone) && !e.isLinked(d) && !isOrdinaryWord(e.code)
	case spacedLook:
		isEven := haveOneSize(strings.Split(e.code, " ")) && isSetApart
		return isDirect && (e.name.classes.has(phraseWord) && isSetApart || isEven) && !e.isLinked(d)
	case numberLook:
		isTooLongForCode := len(e.code) > maxDigits && e.name.strength == strongLabel
		isGlued := strings.HasSuffix(d.Text[:e.Start], "=")
		isUnlabelledForCode := e.name.isPasswordOrKey() && e.name.strength == noLabel && e.isField
		return isDirect && (isTooLongForCode || isGlued || isUnlabelledForCode) && endsNumber(d.restOfLine(e.End))
	case nameLook:
		isStrong := e.name.strength == strongLabel && isPresented && !e.before.endsWith(otherWord)
		isSaidToBe := e.name.isPasswordOrKey() && e.before.endsWith(isWord) && !e.isField
		return (isDirect && isPresented || isStrong || isSaidToBe) && !e.isLinked(d)
	}
	return isPresented || !e.startsSentence || e.name.tie == sentenceTie
}

func (e *secretEvidence) isLinked(d *document) bool { return d.IsInLink(e.Start) }

// endsNumber reports whether the rest of a line does not go on with another group of digits.
func endsNumber(rest string) bool { return rest == "" || !strings.Contains(asciiDigits, rest[:1]) }

// isNumberWithWords tells a short code that touches words or markup, as in "482913.It" or "482913<br>".
func (e *secretEvidence) isNumberWithWords() bool {
	parts := pieces(e.code)
	i := slices.IndexFunc(parts, func(part string) bool { return isNumber(part) && len(part) >= minCodeLength })
	if i < 0 || len(parts) == 1 {
		return hasGluedWord(e.code)
	}
	return all(slices.Delete(parts, i, i+1), isWrittenAsWord) && strings.ContainsAny(e.code, `.,;:()<>&\`)
}

// mayHaveNearbyLabel reports whether the secret is pointed out, and has no other name.
func (e *secretEvidence) mayHaveNearbyLabel() bool {
	if e.secret.look < phraseLook || e.isOtherNumber() || e.before.endsWith(identifierWord) || e.isNumberWithWords() {
		return false
	}
	isAskedFor := e.sentenceClasses().has(enterWord)
	if e.isField && !isAskedFor && !e.before.has(isWord) {
		return false
	}
	return e.isAlone || isAskedFor && (e.isEmphasized || e.isBesideEnterWord())
}

func (e *secretEvidence) nearbyScore() int {
	isAskedFor := e.isField || e.sentenceClasses().has(enterWord)
	isNamed := e.near.label >= confirmLabel || e.near.has(keyWord) && e.isEmphasized ||
		e.near.label > noLabel && e.isEmphasized ||
		isAskedFor && (e.near.label > noLabel || e.near.has(secretName))
	if e.secret.look == phraseLook && !isAskedFor && !e.isEmphasized {
		return 0
	}
	if !isNamed || e.topicPenalty() > 0 {
		return 0
	}
	return minCodeScore
}

func (e *secretEvidence) labelledScore() int {
	score := minCodeScore + e.name.strength.weight()
	if e.name.tie == directTie {
		score += directSecretWeight
	}
	// A sentence that ends before a plain line may be about an earlier code.
	isOnlyBelowLabel := e.startsSentence && !e.isField && !e.isEmphasized && !e.before.endsWith(isWord)
	if e.secret.look <= spacedLook || isOnlyBelowLabel {
		score = minCodeScore
	}
	return score
}
