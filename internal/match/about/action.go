package about

import (
	"slices"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// offersAction reports whether the reader can do what a sentence speaks of, with a link or a code. A welcome mail that
// calls itself a registration confirmation has neither.
func (m *mail) offersAction(sentence string) bool {
	body := chars.Head(m.body, maxSentenceSearch)
	hasURL := false
	for match := range weburl.All(body) {
		_, path := weburl.Split(match.URL)
		if extract.MayAct(match.URL) || m.lex.verifying.in(normalize(path)) {
			return true
		}
		hasURL = hasURL || weburl.IsWeb(match.URL)
	}
	if slices.ContainsFunc(m.lead, m.lex.codes.in) || extract.New(m.writtenSubject, body, "").Code(extract.CodeHint{}) != "" {
		return true
	}
	// The visible words of HTML have no URLs, so only the wording is left to go by.
	isAboutRegistration := m.lex.registrations.in(sentence)
	asksToClick := slices.ContainsFunc(m.lead, m.lex.links.in)
	return !hasURL && (asksToClick || !isAboutRegistration || !m.lex.welcomes.in(m.headline))
}
