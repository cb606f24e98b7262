package match

import (
	"bytes"
	"slices"

	"github.com/catcher-mail/catcher/internal/message"
)

// The address headers, each by itself, for searches that tell To from Cc.
var (
	HeaderFrom    = addressField("From", authors)
	HeaderTo      = addressField("To", func(s *message.Summary) []message.Address { return s.To })
	HeaderCc      = addressField("Cc", func(s *message.Summary) []message.Address { return s.Cc })
	HeaderReplyTo = addressField("Reply-To", func(s *message.Summary) []message.Address { return s.ReplyTo })
	Blind         = addressField("Bcc", BlindCopies)
)

// MessageID is the Message-ID header.
var MessageID = Field{name: "message-id", noun: "Message-ID", values: func(m *Mail) []string { return []string{m.MessageID} }}

// EnvelopeOrTo is the envelope's recipients and the To header.
var EnvelopeOrTo = Field{name: "to", noun: "recipient", values: func(m *Mail) []string {
	return append(Recipients(m.Envelope), spelled(m.To)...)
}}

func addressField(header string, list func(*message.Summary) []message.Address) Field {
	return Field{name: header, noun: header, values: func(m *Mail) []string { return spelled(list(m.Summary)) }}
}

func authors(s *message.Summary) []message.Address {
	if s.From == nil {
		return nil
	}
	return []message.Address{*s.From}
}

// BlindCopies gives the Bcc header, and then the envelope's recipients that no header names.
func BlindCopies(s *message.Summary) []message.Address {
	named := map[string]bool{}
	for _, a := range slices.Concat(s.To, s.Cc, s.Bcc) {
		named[Canonical(a.Address)] = true
	}
	blind := slices.Clip(s.Bcc)
	for _, address := range s.Envelope.To {
		if canonical := Canonical(address); !named[canonical] {
			named[canonical], blind = true, append(blind, message.Address{Address: address})
		}
	}
	return blind
}

// SourceIncludes holds when a header value or the body has text in it as sent, with markup and encodings, ignoring
// case. The index holds decoded text only, so this reads every mail.
func SourceIncludes(text string) Term {
	want := bytes.ToLower([]byte(text))
	has := func(source []byte) bool { return bytes.Contains(bytes.ToLower(source), want) }
	term := Is("written with "+quote(text), func(m *Mail) bool {
		parsed := m.Parsed()
		return slices.ContainsFunc(parsed.Headers, func(h message.Header) bool { return has([]byte(h.Raw)) }) ||
			parsed.Root != nil && has(parsed.Root.Encoded())
	})
	term.opens = true
	return term
}
