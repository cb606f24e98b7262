package imap

import (
	"github.com/emersion/go-imap/v2"

	"github.com/catcher-mail/catcher/internal/message"
)

// section returns the bytes that BODY[...]<...> names, and none for a part that is not there.
func (m *fetchedMail) section(section *imap.FetchItemBodySection) []byte {
	content := m.wholeSection(section)
	if partial := section.Partial; partial != nil {
		content = content[min(partial.Offset, int64(len(content))):]
		content = content[:min(partial.Size, int64(len(content)))]
	}
	return content
}

func (m *fetchedMail) wholeSection(section *imap.FetchItemBodySection) []byte {
	if len(section.Part) == 0 && section.Specifier == imap.PartSpecifierNone {
		return m.content
	}
	n := m.root().find(section.Part)
	switch {
	case n == nil:
		return nil
	case section.Specifier == imap.PartSpecifierNone:
		return n.Encoded()
	case section.Specifier == imap.PartSpecifierMIME:
		return n.RawHeader()
	}

	// HEADER and TEXT of a part are those of the message that it holds.
	if len(section.Part) > 0 && n.attached != nil {
		n = n.attached
	}
	switch {
	case section.Specifier == imap.PartSpecifierText:
		return n.Encoded()
	case len(section.HeaderFields) > 0:
		return message.OnlyFields(n.RawHeader(), section.HeaderFields...)
	case len(section.HeaderFieldsNot) > 0:
		return message.WithoutFields(n.RawHeader(), section.HeaderFieldsNot...)
	}
	return n.RawHeader()
}
