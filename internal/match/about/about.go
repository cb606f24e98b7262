// Package about decides whether a plain description, such as "password reset email", fits a mail.
//
// A description names kinds of mail from a vocabulary, and may add words of its own. A mail is of the kinds that its
// subject announces or, where that says nothing, its opening sentences. The description's own words must be in it.
package about

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxDescription bounds the work that one description can ask of every mail.
const maxDescription = 500

// ErrVague is Parse's error for a description such as "the latest email".
var ErrVague = errors.New("fits any mail")

// Description is a parsed description. Goroutines may share it.
type Description struct {
	kinds []*kind
	words []string // folded, and outside the vocabulary
}

// Parse reads a description. It fails if nothing in it could tell one mail from another.
func Parse(description string) (*Description, error) {
	if len(description) > maxDescription {
		return nil, fmt.Errorf(`the description is over %d bytes: use a few words, such as "password reset email"`,
			maxDescription)
	}
	lex := loadLexicon()
	d := &Description{}
	rest := normalize(description)
	for _, k := range lex.kinds {
		// A vague word after a kind's name adds nothing, as in "refund confirmation".
		if k.isVague && len(d.kinds) > 0 {
			rest = lex.extras.remove(rest)
		}
		masked := lex.maskIdioms(rest)
		if findAny(k.inDescription, masked) != nil {
			d.kinds = append(d.kinds, k)
			rest = k.removeFrom(rest, masked)
		}
	}
	if len(d.kinds) > 0 {
		rest = lex.extras.remove(rest)
	}
	for word := range strings.FieldsSeq(lex.fillers.remove(rest)) {
		if word != removedMark && !slices.Contains(d.words, word) {
			d.words = append(d.words, word)
		}
	}
	if len(d.kinds)+len(d.words) == 0 {
		return nil, fmt.Errorf(`%q %w: say what the mail is about, such as "password reset email" or "the invoice"`,
			description, ErrVague)
	}
	return d, nil
}

// Fits reports whether the description fits a mail, given its body as plain text and its attachments' names. The
// reason quotes only words of the description or the vocabulary, so it is safe in a log.
func (d *Description) Fits(subject, body string, attachments []string) (reason string, ok bool) {
	m := newMail(subject, body, attachments)
	var found findings
	for _, k := range d.kinds {
		f, ok := m.isOfKind(k)
		if !ok {
			return "", false
		}
		found = append(found, f)
	}
	for _, word := range d.words {
		// Once the kind is right, a word only narrows it, and a sender's name may be in the footer alone.
		where, ok := m.findWord(word, len(d.kinds) > 0)
		if !ok {
			return "", false
		}
		found = append(found, finding{where, []string{word}})
	}
	return found.String(), true
}

// Needles returns strings of which at least one is in fold.Loose of the subject, the body or an attachment's name of
// every mail that fits. Some, as in Chinese, are only two characters long.
func (d *Description) Needles() []string {
	if len(d.words) > 0 {
		stems := make([]string, len(d.words))
		for i, word := range d.words {
			stems[i] = stem(word)
		}
		return []string{longest(stems)}
	}
	var fewest []string
	for _, k := range d.kinds {
		needles := k.needles()
		if fewest == nil || len(needles) < len(fewest) {
			fewest = needles
		}
	}
	return fewest
}
