package extract

import "github.com/catcher-mail/catcher/internal/page"

// scoreLink weighs the evidence that the link is the one that the mail asks a person to follow.
func scoreLink(d *document, link page.Link, subject wordClass, hasCode func() bool) int {
	e := readLink(d, link)
	if link.IsHidden {
		return e.target.score() - notActionPenalty - hiddenPenalty
	}
	if e.target.isContact || e.words.has(footerWord|browserWord) && !e.words.has(accountAction) {
		return e.target.score() - notActionPenalty
	}
	e.readContext(d)
	isAccountMail := subject.has(accountAction | passwordWord | codeWord | otpWord)
	if e.isFooterLink() || e.isRefusal() || e.isExtra() && isAccountMail {
		return e.score(subject) - notActionPenalty
	}
	if e.isSiteAddress() && hasCode() {
		return e.score(subject) - notActionPenalty // The code is what the mail is for.
	}
	if e.isNotMeLink() {
		// After "if this wasn't you", it is the action only if it stands out and has no rival.
		if link.IsButton || e.isAlone && !e.isBare && e.target.hasToken && e.words.has(accountAction) {
			return convincingScore
		}
		return 0
	}
	return e.score(subject)
}

func (e *linkEvidence) score(subject wordClass) int {
	return e.target.score() + e.wordsScore() + e.subjectScore(subject) + e.layoutScore()
}

func (t target) score() int {
	score := 0
	if !t.isHomePage && !t.isTracker {
		score += specificPageWeight
	}
	if t.hasToken {
		score += tokenWeight
	}
	if t.namesAction() {
		score += actionInURLWeight
	}
	if t.isPersonalAction() {
		score += personalActionWeight
	}
	if t.classes.has(refuseWord) && !t.namesAction() {
		score -= refusalInURLPenalty
	}
	if t.opensApp {
		score += appWeight
	}
	return score
}

func (e *linkEvidence) wordsScore() int {
	score := 0
	switch {
	case e.words.has(accountAction) && e.isBare:
		score += actionBeforeURLWeight
	case e.words.has(accountAction):
		score += actionInLabelWeight
	case e.words.has(actionWord | passwordWord), !e.isAlone && e.before.endsWith(actionWord):
		score += verbWeight
	}
	if e.needsSentence() && e.sentenceClasses().has(accountAction|passwordWord) {
		if e.isBare {
			score += actionAroundURLWeight
		} else {
			score += actionInSentenceWeight
		}
	}
	if e.isExtra() {
		score -= extraPenalty
	}
	isRequested := e.IsButton || (e.words | e.before.classes).has(accountAction|enterWord)
	if e.before.has(browserWord) && !isRequested {
		score -= afterBrowserWordsPenalty
	}
	return score
}

// needsSentence reports whether the link has no words of its own that name an action.
func (e *linkEvidence) needsSentence() bool { return e.isBare || !e.words.has(accountAction) }

func (e *linkEvidence) subjectScore(subject wordClass) int {
	score := 0
	if e.IsButton || e.target.hasToken || e.target.isTracker {
		words := e.words
		if e.needsSentence() {
			words |= e.sentenceClasses()
		}
		shared := words & subject
		if shared.has(accountAction) {
			score += repeatsSubjectWeight
		}
		if shared.has(passwordWord) {
			score += repeatsSubjectWeight
		}
	}
	if e.target.hasToken && (e.words | e.before.classes | subject).has(accountAction) {
		score += tokenForActionWeight
	}
	return score
}

func (e *linkEvidence) layoutScore() int {
	score := 0
	isTrackedWords := e.target.isTracker && !e.isBare && !e.words.has(accountAction)
	if e.isAlone && !e.IsImage && !isTrackedWords {
		score += ownLineWeight
	}
	if e.IsButton {
		return score + buttonWeight
	}
	if e.IsImage && e.Label != "" {
		score -= imagePenalty
	}
	if e.isInMenu && !e.target.hasToken {
		score -= menuPenalty
	}
	if e.target.isHomePage && e.isBare {
		score -= bareHomePagePenalty
	} else if e.target.isHomePage {
		score -= homePagePenalty
	}
	return score
}
