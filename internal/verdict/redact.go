package verdict

import (
	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/phrase"
)

const hidden = "***"

// Audience is who will read a redacted text.
type Audience int

// Both lose a mail's codes, passwords, link paths and queries, and see its addresses masked.
const (
	// FailureMessage is what a client prints for the test's own author. It keeps the test's own filter.
	FailureMessage Audience = iota
	// RunReport is kept as a CI artifact. It also loses header values and words of a body.
	RunReport
)

// Redactor makes the values in receipts safe to show.
type Redactor struct {
	audience  Audience
	codes     secrets
	bodyWords secrets
	unsure    bool
}

// NewRedactor hides the given codes wherever they stand.
func NewRedactor(audience Audience, codes []string) Redactor {
	return Redactor{audience: audience, codes: newSecrets(codes...)}
}

// WithBodyWords returns a redactor that knows some words of a body, which a run report hides.
func (r Redactor) WithBodyWords(words string) Redactor {
	if r.audience == RunReport {
		r.bodyWords = newSecrets(words)
	}
	return r
}

// Unsure returns a redactor for a mail whose codes are not known, because it is deleted or none was found. It hides
// whatever could be one.
func (r Redactor) Unsure() Redactor {
	r.unsure = true
	return r
}

// Text returns a sentence with its values redacted.
func (r Redactor) Text(text phrase.Text) string { return text.Render(r.Value) }

// Value returns one value redacted.
func (r Redactor) Value(kind phrase.Kind, value string) string {
	if value == "" {
		return ""
	}
	isReport := r.audience == RunReport
	switch kind {
	case phrase.Plain:
		return value
	case phrase.URL:
		return hideLinkPath(value)
	case phrase.Address:
		return MaskAddress(value)
	case phrase.Reply:
		return MaskAddresses(value)
	case phrase.Name:
		return r.codes.hide(MaskAddresses(hideURLs(value)))
	case phrase.Mail:
		return r.mailText(value)
	case phrase.Header, phrase.LinkText:
		if !isReport {
			return r.mailText(value)
		}
	case phrase.Filter:
		if isReport {
			return r.mailText(value)
		}
		return r.codes.hide(value)
	case phrase.FilterHeader, phrase.FilterBody:
		if !isReport {
			return r.codes.hide(value)
		}
	}
	return hidden
}

func (r Redactor) mailText(text string) string {
	// A subject may state a code that the body does not.
	ownCodes := newSecrets(extract.New(text, "", "").Secrets()...)
	// Codes go first, since a password can look like a link, of which the start is kept.
	text = r.codes.hide(text)
	text = ownCodes.hide(text)
	text = hideLinkPaths(text)
	text = r.bodyWords.hide(text)
	text = MaskAddresses(text)
	if r.unsure {
		return hidePossibleCodes(text)
	}
	return text
}
