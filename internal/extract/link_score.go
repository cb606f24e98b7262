package extract

import "strings"

const (
	// actionable is the score that makes a link an action link.
	actionable = 3
	// aside is taken from the score of a link that is never the action.
	aside = 30

	// keyAction is what the words of an account's mail ask a person to do.
	keyAction = authWord | confirmWord | acceptWord
)

// linkScore weighs the evidence that a is the link that the mail asks a person to follow.
func (p *page) linkScore(a anchor, subject sense) int {
	t := readTarget(a.url)
	var label sense
	bare := p.wrapped || isAddress(a.label)
	if !bare {
		label = readPhrase(head(a.label, sentenceReach)).senses
	}
	alone := p.isAlone(a.span)
	lead, trail := p.linkContext(a, alone)
	if bare {
		label = lead.senses &^ (disownWord | refuseWord) // What leads up to a bare URL is its label.
	}

	score := t.score() + when(a.button, 4) + when(alone && !a.image, 1)
	switch {
	case label.has(keyAction):
		score += 4 + when(label&subject&keyAction != 0, 1) - when(bare, 1)
	case label.has(actionWord | passwordWord):
		score += 2
	}
	if bare || !label.has(keyAction) {
		score += when((lead.senses | trail.senses).has(keyAction|passwordWord), 2-when(bare, 1))
	}
	score -= when(t.home && !a.button, 3+when(bare, 2))

	asked := label.has(keyAction) && (a.button || t.keyed || t.tracker && !label.has(asideWord) || t.senses.has(keyAction))
	switch {
	case a.hidden, t.contact:
	case a.image && !label.has(keyAction|actionWord) && !t.isPersonalAction():
	case label.has(asideWord) && !asked && (!bare || !t.isPersonalAction()):
	case t.senses.has(asideWord) && !t.isPersonalAction() && (!asked || !a.button && !t.keyed):
	case !label.has(keyAction) && !a.button && !t.isPersonalAction() && (lead.senses | trail.senses).has(asideWord):
	case label.has(disownWord|refuseWord) || t.senses.has(refuseWord) || lead.senses.has(disownWord) && !alone || bare && lead.isRefusal():
		// It is for those who did not ask for the mail, and counts only as a button with no rival.
		if a.button {
			return actionable
		}
	default:
		return score - when(lead.senses.has(disownWord) && lead.endsInColon(), 5)
	}
	return score - aside
}

// isRefusal reports whether the phrase leads up to a way of saying no.
func (p phrase) isRefusal() bool {
	return p.senses.has(disownWord) || p.last(refuseWord) > p.last(keyAction)
}

// linkContext returns the words that lead up to a link, and those that follow in its sentence.
func (p *page) linkContext(a anchor, alone bool) (lead, trail phrase) {
	sentence := p.sentenceAround(a.span)
	before := span{sentence.start, a.start}
	if alone {
		before = p.previous(sentence)
	}
	// A question such as "Not you?" belongs with its answer.
	if question := p.previous(before); strings.ContainsRune("?？؟", lastRune(p.text[question.start:question.end])) {
		before.start = question.start
	}
	// The words before an earlier link are that link's.
	if earlier, ok := p.lastLinkBefore(a.start); ok && earlier.end > before.start {
		before.start = min(earlier.end, before.end)
	}
	after := span{a.end, sentence.end}
	if later, ok := p.firstLinkAfter(a.end); ok && later.start < after.end {
		after.end = after.start
	}
	return p.phrase(before), p.phrase(after)
}

func isAddress(label string) bool {
	return strings.Contains(label, "://") || !strings.Contains(label, " ") && strings.Contains(strings.Trim(label, "."), ".")
}

// target is what a URL says of itself.
type target struct {
	senses  sense // of the words in its host, path and parameters
	keyed   bool  // it carries a token
	home    bool
	app     bool
	contact bool // it writes or calls to someone
	tracker bool // it hides where it leads
}

func readTarget(link string) target {
	const longestRead = 2048
	var t target
	switch scheme(link) {
	case "mailto", "tel", "sms", "callto", "geo":
		return target{contact: true}
	case "http", "https":
	default:
		t.app = true
	}
	host, rest := splitURL(head(link, longestRead))
	path, query, _ := strings.Cut(rest, "?")
	t.home = !t.app && len(strings.Trim(path, "/#")) <= len("en")
	words := append(make([]byte, 0, 128), host...)
	for segment := range strings.SplitSeq(path, "/") {
		if isToken(segment) {
			t.keyed = true
		} else {
			words = append(append(words, ' '), segment...)
		}
	}
	for parameter := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(parameter, "=")
		if key == "" || strings.HasPrefix(key, "utm_") {
			continue
		}
		t.keyed = t.keyed || isToken(value) || isToken(key) || isTokenName(strings.ToLower(key))
		if key == "action" || key == "mode" || key == "type" {
			words = append(append(words, ' '), value...)
		}
	}
	for i, c := range words {
		if !isAlnum(c) {
			words[i] = ' '
		}
	}
	t.senses = readPhrase(string(words)).senses
	t.tracker = t.senses.has(trackerWord) && !t.senses.has(keyAction)
	t.home = t.home && !t.keyed
	t.keyed = t.keyed && !t.tracker
	return t
}

func isTokenName(key string) bool {
	return strings.HasSuffix(key, "token") || strings.HasSuffix(key, "code") || key == "key" || key == "ticket" || key == "signature"
}

// isToken tells a random string from a word or a slug of words.
func isToken(s string) bool {
	const shortest = 12
	if len(s) < shortest || strings.HasPrefix(s, "http") || strings.HasPrefix(s, "%2F") || strings.Contains(s, "%40") {
		return false
	}
	changes := 0
	for i := 1; i < len(s); i++ {
		changes += when(isAlnum(s[i]) && isAlnum(s[i-1]) && (isDigit(s[i]) != isDigit(s[i-1]) || isUpper(s[i]) && isLower(s[i-1])), 1)
	}
	return changes >= 3
}

// isPersonalAction reports whether the URL both names an action and carries the reader's token.
func (t target) isPersonalAction() bool { return t.keyed && t.senses.has(keyAction|passwordWord) }

func (t target) score() int {
	return when(!t.home && !t.tracker, 1) + when(t.keyed, 2) + when(t.senses.has(keyAction|passwordWord), 1) +
		when(t.isPersonalAction(), 3) + when(t.app, 1)
}
