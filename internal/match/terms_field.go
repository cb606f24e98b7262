package match

import (
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// Field is some of a mail's text, all of it part of its SearchText.
type Field struct {
	name   string // as the filter spells it
	noun   string // as an explanation does
	needs  Part
	secret bool // never quoted in an explanation
	values func(*Mail) []string
}

// The fields that Includes and IncludesLoosely can look in.
var (
	Subject    = summaryField("subject", "subject", func(s *message.Summary) []string { return []string{s.Subject} })
	MessageID  = summaryField("message-id", "Message-ID", func(s *message.Summary) []string { return []string{s.MessageID} })
	Sender     = summaryField("from", "sender", senders)
	Addressees = summaryField("to", "recipient", addressees)

	addresseesWithDottedDomain = summaryField("to", "recipient", func(s *message.Summary) []string {
		return slices.DeleteFunc(addressees(s), func(address string) bool {
			_, domain := message.SplitAddress(address)
			return !strings.Contains(domain, ".")
		})
	})

	// EnvelopeOrTo is the envelope's recipients and the To header.
	EnvelopeOrTo = summaryField("to", "recipient", func(s *message.Summary) []string {
		return append(s.Envelope.Recipients(), formatAddresses(s.To)...)
	})

	// The address headers, each by itself, for searches that tell To from Cc.
	HeaderFrom    = addressField("From", authors)
	HeaderTo      = addressField("To", func(s *message.Summary) []message.Address { return s.To })
	HeaderCc      = addressField("Cc", func(s *message.Summary) []message.Address { return s.Cc })
	HeaderReplyTo = addressField("Reply-To", func(s *message.Summary) []message.Address { return s.ReplyTo })
	Bcc           = addressField("Bcc", BlindCopies)

	Body = Field{
		name: "bodyIncludes", noun: "body", needs: PartBody, secret: true,
		values: func(m *Mail) []string { return bodyTexts(m.Body) },
	}
	// UnseenBody is link URLs, hidden text and attached mail.
	UnseenBody = Field{
		name: "body", noun: "body", needs: PartBody, secret: true,
		values: func(m *Mail) []string { return m.Body.UnseenTexts() },
	}
	Attachment = Field{
		name: "attachment", noun: "attachment", needs: PartBody,
		values: func(m *Mail) []string { return m.Body.Filenames() },
	}
)

func summaryField(name, noun string, values func(*message.Summary) []string) Field {
	return Field{name: name, noun: noun, needs: PartSummary, values: func(m *Mail) []string { return values(m.Summary) }}
}

func addressField(header string, list func(*message.Summary) []message.Address) Field {
	return summaryField(header, header, func(s *message.Summary) []string { return formatAddresses(list(s)) })
}

// BlindCopies returns the Bcc header, and then the envelope's recipients that no header names.
func BlindCopies(s *message.Summary) []message.Address {
	named := map[string]bool{}
	for _, a := range slices.Concat(s.To, s.Cc, s.Bcc) {
		named[message.CanonicalAddress(a.Address)] = true
	}
	blind := slices.Clip(s.Bcc)
	for _, address := range s.Envelope.To {
		canonical := message.CanonicalAddress(address)
		if !named[canonical] {
			named[canonical] = true
			blind = append(blind, message.Address{Address: address})
		}
	}
	return blind
}

// Values returns the field's texts. The mail must have the part that they are in.
func (f Field) Values(m *Mail) []string { return f.values(m) }

// Includes holds when the field has text in it, ignoring case and spacing.
func (f Field) Includes(text string) Term { return f.includes(text, fold.Words) }

// IncludesLoosely is Includes, ignoring accents too.
func (f Field) IncludesLoosely(text string) Term { return f.includes(text, fold.Loose) }

func (f Field) includes(text string, folded func(string) string) Term {
	want := folded(text)
	wanted := filterValue(text)
	if f.secret {
		wanted = phrase.Quoted(phrase.FilterBody, text)
	}
	hasText := func(value string) bool { return fold.Contains(value, want, folded) }
	return newLeaf(Hints{Substrings: []string{fold.Loose(text)}}, leaf{
		needs:  f.needs,
		label:  phrase.Sprintf("%s %s", f.name, wanted),
		holds:  func(m *Mail) bool { return slices.ContainsFunc(f.values(m), hasText) },
		whyNot: func(m *Mail) phrase.Text { return f.whyNot(m, wanted) },
	})
}

func (f Field) whyNot(m *Mail, wanted phrase.Text) phrase.Text {
	if f.secret {
		return phrase.Sprintf("its %s does not include %s (%s)", f.noun, wanted, f.name)
	}
	got := slices.Compact(f.values(m))
	if len(got) == 0 {
		return phrase.Sprintf("it has no %s, and one named like %s was wanted", f.noun, wanted)
	}
	clause := phrase.Sprintf("its %s %s does not include %s", f.noun, phrase.QuotedList(phrase.Mail, got), wanted)
	if f.noun != f.name {
		return phrase.Sprintf("%s (%s)", clause, f.name)
	}
	return clause
}
