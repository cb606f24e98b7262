// Package match decides which mail a filter means and which runs a mail belongs to. It reads nothing itself: a term
// says which part of a mail it needs, and the caller loads that.
package match

import (
	"slices"

	"github.com/catcher-mail/catcher/internal/body"
	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/message"
)

// Part is something that can be loaded of a stored mail. They are listed from the cheapest.
type Part int

// The parts, each named after the field of Mail that holds it.
const (
	PartSummary Part = iota + 1
	PartSearchText
	PartHead
	PartPreview
	PartBody
)

// Mail is as much of a stored mail as has been loaded. A part that has not been is nil or empty.
type Mail struct {
	*message.Summary
	SearchText string
	Head       *message.Head
	Body       *body.Body
}

// Has reports whether a part is loaded.
func (m *Mail) Has(part Part) bool {
	if part == PartSearchText {
		return m.SearchText != ""
	}
	if m.Summary == nil {
		return false
	}
	switch part {
	case PartHead:
		return m.Head != nil
	case PartPreview:
		return m.Preview != nil
	case PartBody:
		return m.Body != nil
	}
	return true
}

// SearchText returns all that a word search looks at, loosely folded. Each field has a line of its own, so that no
// phrase spans two. A second group has what only Mailpit's and IMAP's searches look at. It is never empty.
func SearchText(s *message.Summary, b *body.Body) string {
	seen := slices.Concat(
		[]string{s.Subject, s.MessageID},
		senders(s),
		addressees(s),
		formatAddresses(s.ReplyTo),
		b.Filenames(),
		bodyTexts(b),
	)
	unseen := b.UnseenTexts()
	for _, name := range []string{"From", "To", "Cc", "Reply-To"} {
		unseen = append(unseen, b.Parsed.Values(name)...) // with their comments and the names of groups
	}
	return fold.LooseLines(seen, unseen)
}

// IndexTokens returns the lasting facts about a mail that the search index holds beside its text. The mail's head and
// preview must be loaded.
func IndexTokens(m *Mail) []string {
	var tokens []string
	for _, header := range m.Head.Headers {
		token := headerToken(header.Name)
		tokens = append(tokens, token, token+fold.Words(header.Value))
	}
	for _, run := range m.Runs {
		tokens = append(tokens, message.RunKey(run))
	}
	for feature, has := range features {
		if has(m.Preview) {
			tokens = append(tokens, featureToken(feature))
		}
	}
	return tokens
}

func bodyTexts(b *body.Body) []string { return []string{b.Parsed.Text, b.Visible()} }

// senders is the From header and the envelope sender.
func senders(s *message.Summary) []string {
	return append(formatAddresses(authors(s)), s.Envelope.From)
}

func authors(s *message.Summary) []message.Address {
	if s.From == nil {
		return nil
	}
	return []message.Address{*s.From}
}

// addressees is everyone whom the envelope or the headers say the mail is for.
func addressees(s *message.Summary) []string {
	return append(s.Envelope.Recipients(), formatAddresses(slices.Concat(s.To, s.Cc, s.Bcc))...)
}

func formatAddresses(list []message.Address) []string {
	var texts []string
	for _, a := range list {
		if a.Name == "" {
			texts = append(texts, a.Address)
		} else {
			texts = append(texts, a.Name+" <"+a.Address+">")
		}
	}
	return texts
}
