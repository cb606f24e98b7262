// Package match holds the rules of a handoff: which mail a filter means, which run a mail belongs to, and why a
// claim found nothing.
package match

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/message"
)

// Source reads the parts of a stored mail that its summary lacks.
type Source interface {
	ReadHead(*message.Summary) (message.Head, error)
	Parse(*message.Summary) (*message.Parsed, error)
	// IndexedText gives the mail's SearchText as it was indexed, or "" if that was not kept. It is asked only for mail
	// that has a digest.
	IndexedText(*message.Summary) (string, error)
}

// Mail is a stored mail that is opened only as far as someone asks. One goroutine uses it at a time.
// A mail that cannot be read, because it was just deleted for instance, looks empty and reports why in Err.
type Mail struct {
	*message.Summary
	source     Source
	head       *message.Head
	parsed     *message.Parsed
	content    *extract.Mail
	searchText *string
	err        error
}

// NewMail wraps a summary.
func NewMail(summary *message.Summary, source Source) *Mail {
	return &Mail{Summary: summary, source: source}
}

// Err is the first failure to read the mail.
func (m *Mail) Err() error { return m.err }

// Head gives all header fields.
func (m *Mail) Head() *message.Head {
	if m.head == nil {
		head, err := m.source.ReadHead(m.Summary)
		m.head = &head
		m.note(err)
	}
	return m.head
}

// Parsed gives the decoded bodies and parts.
func (m *Mail) Parsed() *message.Parsed {
	if m.parsed == nil {
		parsed, err := m.source.Parse(m.Summary)
		if m.note(err); err != nil {
			parsed = &message.Parsed{}
		}
		m.parsed, m.head = parsed, &parsed.Head
	}
	return m.parsed
}

// Content gives the bodies as a person reads them.
func (m *Mail) Content() *extract.Mail {
	if m.content == nil {
		m.content = extract.New(m.Subject, m.Parsed().Text, m.Parsed().HTML)
	}
	return m.content
}

// Digested gives the summary with its digest, reading the body if the index has not yet.
func (m *Mail) Digested() *message.Summary {
	if m.Digest != nil {
		return m.Summary
	}
	content := m.Content()
	summary := *m.Summary
	// The code and link are slices of a body, which a digest must not keep in memory.
	summary.Digest = &message.Digest{
		Snippet: content.Snippet(), Code: strings.Clone(content.Code(extract.CodeHint{})), Link: strings.Clone(content.Link(extract.LinkHint{})),
	}
	for _, part := range m.Parsed().Attachments {
		if part.Inline && part.ContentID != "" {
			summary.Digest.Inline++
		} else {
			summary.Digest.Attachments++
		}
	}
	m.Summary = &summary
	return m.Summary
}

// SearchText is all that a word search looks at, loosely folded, a line to each field so that no phrase spans two.
func (m *Mail) SearchText() string {
	if m.searchText == nil {
		var text string
		var err error
		if m.Digest != nil && m.parsed == nil {
			text, err = m.source.IndexedText(m.Summary)
		}
		if text == "" && err == nil {
			text = m.makeSearchText()
		}
		m.searchText = &text
		m.note(err)
	}
	return *m.searchText
}

// WithSearchText saves the look-up for a caller that has the indexed text in hand.
func (m *Mail) WithSearchText(text string) *Mail {
	m.searchText = &text
	return m
}

// Close lets go of the bodies, which may be large. The mail can be opened again.
func (m *Mail) Close() { m.head, m.parsed, m.content, m.searchText = nil, nil, nil, nil }

func (m *Mail) makeSearchText() string {
	fields := append([]string{m.Subject, m.MessageID}, senders(m.Summary)...)
	fields = append(fields, addressees(m.Summary)...)
	fields = append(fields, spelled(m.ReplyTo)...)
	fields = append(fields, m.filenames()...)
	return fold.LooseLines(append(fields, m.bodies()...))
}

func (m *Mail) bodies() []string { return []string{m.Parsed().Text, m.Content().Visible()} }

func (m *Mail) filenames() []string {
	var names []string
	for _, part := range m.Parsed().Attachments {
		if part.Filename != "" {
			names = append(names, part.Filename)
		}
	}
	return names
}

func (m *Mail) note(err error) {
	if m.err == nil {
		m.err = err
	}
}

// senders is the From header and the envelope sender.
func senders(s *message.Summary) []string {
	if s.From == nil {
		return []string{s.Envelope.From}
	}
	return append(spelled([]message.Address{*s.From}), s.Envelope.From)
}

// addressees is everyone whom the envelope or the headers say the mail is for.
func addressees(s *message.Summary) []string {
	return append(Recipients(s.Envelope), spelled(s.To, s.Cc, s.Bcc)...)
}

func spelled(lists ...[]message.Address) []string {
	var out []string
	for _, list := range lists {
		for _, a := range list {
			if a.Name == "" {
				out = append(out, a.Address)
			} else {
				out = append(out, a.Name+" <"+a.Address+">")
			}
		}
	}
	return out
}
