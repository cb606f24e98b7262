package extract

import "strings"

// topicPenalty counts against a weakly labelled code in mail about a discount, an order or a booking.
func (e *codeEvidence) topicPenalty() int {
	switch {
	case e.label == strongLabel, e.label == noLabel && e.near.label == strongLabel:
		return 0
	case e.looksLikeDiscountCode():
		return offerPenalty
	case e.looksLikeOrderNumber():
		return tradePenalty
	}
	return 0
}

// isCalledSecret reports whether the words nearby say that a code is secret or works once.
func (e *codeEvidence) isCalledSecret() bool { return e.near.has(secretWord | otpWord | onceWord) }

func (e *codeEvidence) looksLikeDiscountCode() bool {
	if !e.near.has(offerWord) {
		return false
	}
	if e.shape == nameLike {
		return true
	}
	if e.isCalledSecret() {
		return false
	}
	offerAt := e.before.last(offerWord)
	offerInClause := e.after.has(offerWord) || offerAt >= 0 && !e.before.after(offerAt).has(clauseMark)
	// A sign-up mail may well promise a discount, but a discount code is seldom all digits.
	isSignUp := e.near.has(accountAction) && (e.shape.isUsualNumber() || e.topic.has(authWord))
	return offerInClause || !isSignUp
}

// looksLikeOrderNumber also tells the reference of a booking, a ticket or a payment.
func (e *codeEvidence) looksLikeOrderNumber() bool {
	if e.isCalledSecret() || e.isPlainCodeSentence() {
		return false
	}
	sentence := e.sentenceClasses()
	if sentence.has(tradeWord) && !sentence.has(authWord|enterWord) {
		return true
	}
	// Many languages call a one-time code a confirmation code, and a booking's has a subject that says so.
	if max(e.label, e.near.label) == confirmLabel && e.shape.isUsualNumber() && !e.topic.has(tradeWord) {
		return false
	}
	isEnteredToConfirm := sentence.has(enterWord) && e.near.has(confirmWord)
	return e.near.has(tradeWord) && !e.near.has(authWord) && !isEnteredToConfirm
}

// isPlainCodeSentence tells a sentence like "Your code is X", which is not how a mail states an order number.
// It may name an order only if it has another number for that.
func (e *codeEvidence) isPlainCodeSentence() bool {
	if e.label != bareLabel || !e.isIntroduced || !e.shape.isUsualNumber() {
		return false
	}
	isSentence := e.before.words()+e.after.words() > 1
	hasOtherNumber := strings.Contains(e.before.text+e.after.text, numberMark)
	return isSentence && (hasOtherNumber || !e.sentenceClasses().has(tradeWord))
}
