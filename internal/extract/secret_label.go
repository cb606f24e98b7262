package extract

import "strings"

// tie is how closely a label is tied to a secret.
type tie uint8

const (
	noTie       tie = iota
	sentenceTie     // "The password for your account is X"
	directTie       // "Password: X"
)

// secretLabel is what a mail calls a secret.
type secretLabel struct {
	tie      tie
	strength label     // noLabel for a plain password or key
	classes  wordClass // of its noun
}

// isPasswordOrKey reports whether the label is for a value that is no short code.
func (l secretLabel) isPasswordOrKey() bool { return l.classes.has(passwordWord | keyWord) }

// secretLabelBefore reads the last label before a secret, in its sentence or the line or heading above it.
func (c codeContext) secretLabelBefore() secretLabel {
	const maxWordsBetween = 12
	at := c.before.lastSecretName()
	if at < 0 || c.before.namesOtherSecret(at) || c.before.has(warningWord) || c.isSuperseded(at) {
		return secretLabel{}
	}
	l := secretLabel{strength: c.before.labelAt(at), classes: c.before.hits[at].classes}
	between := c.before.after(at)
	isPresented := c.isField || c.before.endsWith(isWord)
	extraWords := c.before.wordsAfterLabel(at, l.strength)
	switch {
	case extraWords == 0:
		l.tie = directTie
	case between.words() > maxWordsBetween, c.before.endsInOtherName(at), c.before.hasValue(at):
	case strings.Contains(strings.TrimSuffix(string(between), colonMark+" "), colonMark):
	case isPresented, c.isEmphasized, c.isAlone && (l.strength > noLabel || c.before.has(isWord|enterWord|newWord)):
		l.tie = sentenceTie
	case !c.startsSentence && extraWords == 1 && c.after.words() == 0:
		l.tie = sentenceTie // "We set your password to X", or a language whose "is" is not listed
	}
	return l
}

// secretLabelAfter reads the label of "X is your password".
func (c codeContext) secretLabelAfter() secretLabel {
	const maxWordsBetween = 4
	at := c.after.first(secretName)
	if at < 0 || !c.after.startsWith(isWord) || c.after.namesOtherSecret(at) {
		return secretLabel{}
	}
	between := c.after.before(at)
	if between.words() > maxWordsBetween || between.has(clauseMark) || c.after.after(at).has(colonMark+numberMark) {
		return secretLabel{}
	}
	return secretLabel{tie: sentenceTie, strength: c.after.labelAt(at), classes: c.after.hits[at].classes}
}

func (p phrase) lastSecretName() int {
	for i := len(p.hits) - 1; i >= 0; i-- {
		if p.hits[i].classes.has(secretName) || p.labelAt(i) != noLabel {
			return i
		}
	}
	return -1
}

// namesOtherSecret tells a promo code or the password of a meeting.
func (p phrase) namesOtherSecret(at int) bool {
	l := p.labelAt(at)
	return l == otherLabel || l == noLabel && p.hits[at].classes.has(passwordWord) && p.distance(at, qualifierWord) == 0
}

// wordsAfterLabel counts the words after the label whose noun is at hit at, other than its own and "is".
func (p phrase) wordsAfterLabel(at int, strength label) int {
	own := isWord | onceWord | newWord
	if strength > noLabel {
		own |= authWord | confirmWord
	}
	last := at
	for i := at + 1; i < len(p.hits); i++ {
		// One word may join them, as in "código de verificación".
		if !p.hits[i].classes.has(own) || p.between(last, i).words() > 1 {
			break
		}
		last = i
	}
	return p.after(last).words()
}

// endsInOtherName reports whether the value belongs to a later noun, as in "token ID: X" or "password changed for
// user: X".
func (p phrase) endsInOtherName(at int) bool {
	noun := p.last(identifierWord)
	if noun <= at {
		return false
	}
	words := p.after(noun).words()
	return words == 0 || words == 1 && p.endsWith(isWord)
}
