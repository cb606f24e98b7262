package extract

// isFooterLink reports whether it is a logo, help, legal, social or unsubscribe link.
func (e *linkEvidence) isFooterLink() bool {
	switch {
	case e.target.isPersonalAction():
		return false
	case e.IsImage && !e.words.has(accountAction|actionWord):
		return !e.isImageButton()
	case e.target.classes.has(footerWord):
		return !e.isAskedFor() || e.isBare && e.words.has(footerWord)
	case e.words.has(footerWord):
		return !e.isAskedFor() && !e.target.classes.has(accountAction)
	}
	return !e.words.has(accountAction|passwordWord) && !e.IsButton && e.sentenceClasses().has(footerWord)
}

// isAskedFor reports whether the mail clearly asks a person to follow it.
func (e *linkEvidence) isAskedFor() bool {
	if e.words.has(accountAction) && (e.IsButton || e.target.hasToken) {
		return true
	}
	return e.isBare && e.target.hasToken && e.before.last(enterWord) > e.before.last(footerWord)
}

// isImageButton reports whether an image without words is the button that the sentence before it asks to press.
func (e *linkEvidence) isImageButton() bool {
	if e.Label != "" || e.target.classes.has(footerWord) {
		return false
	}
	before := e.before.classes | e.earlier
	if !before.has(accountAction) || before.has(codeWord|otpWord|footerWord|notMeWord|dismissWord) {
		return false
	}
	return e.target.hasToken || e.target.isTracker && before.has(actionWord)
}

// isSiteAddress reports whether it only says where the site is, as in "your password for Acme (https://…)".
func (e *linkEvidence) isSiteAddress() bool {
	if !e.isInBrackets || e.target.hasToken || e.target.isTracker || e.target.namesAction() {
		return false
	}
	// Text that is made from HTML also has its links in brackets, each after the link's own words.
	const maxLabelWords = 4
	isShortLabel := e.before.words() <= maxLabelWords && e.before.has(accountAction|actionWord)
	return !isShortLabel && !e.before.endsWith(accountAction|actionWord|isWord)
}

// isExtra reports whether it leads to a survey, an app or an offer.
func (e *linkEvidence) isExtra() bool {
	if !e.words.has(extraWord) || e.words.has(authWord|confirmWord|passwordWord) {
		return false
	}
	return !e.target.opensApp && !e.target.isPersonalAction()
}

// isRefusal reports whether following it declines or reports what the mail asks for.
func (e *linkEvidence) isRefusal() bool {
	if e.words.has(refuseWord | notMeWord) {
		return true
	}
	looksLikeAction := e.IsButton || e.words.has(accountAction)
	if e.target.classes.has(refuseWord) && !looksLikeAction {
		return true
	}
	followsRefusal := e.before.last(refuseWord) > e.before.last(accountAction)
	return followsRefusal && (e.isBare || !looksLikeAction)
}

// isNotMeLink reports whether it is meant for a reader who did not ask for the mail.
func (e *linkEvidence) isNotMeLink() bool {
	if notMeAt := e.before.last(notMeWord); notMeAt >= 0 {
		// "If you did not ask for this, ignore it" is over before a link on a later line.
		return e.before.last(dismissWord) < notMeAt
	}
	return e.earlier.has(notMeWord) && !e.earlier.has(dismissWord) && !e.target.isPersonalAction()
}

// actsWhenOpened reports whether its words say that opening it confirms, declines or unsubscribes.
func (e *linkEvidence) actsWhenOpened() bool {
	if e.words.has(accountAction|unsubscribeWord) || e.isRefusal() {
		return true
	}
	if e.sentenceClasses().has(unsubscribeWord) && !e.words.has(footerWord) {
		return true
	}
	return e.isNotMeLink() && !e.isFooterLink()
}
