package provider

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/compose"
	"github.com/catcher-mail/catcher/internal/message"
)

// Mail is one outgoing mail, in the form that all providers share.
type Mail struct {
	compose.Mail

	// ID is what the provider's answer calls the mail.
	ID string
	// Raw, if set, is stored as it is. Of the other fields only the addresses are then used, for the envelope.
	Raw []byte
	// Substitutions are pairs of a placeholder and its value, for the subject, headers and bodies. They are applied
	// as each mail is composed, so that a batch shares one copy of its bodies.
	Substitutions []string
	// EventData is what the provider repeats in the mail's delivery events.
	EventData Object
	Warnings  []string
	// Refusal is set if the provider would refuse the mail. The addresses then say whom it was meant for.
	Refusal *Refusal
}

// RawMail returns a mail that the app has composed. Its header supplies a sender or recipients that are not given.
func RawMail(raw []byte, from message.Address, to []message.Address) *Mail {
	m := &Mail{Raw: raw}
	m.From = from
	m.To = to
	head := message.ReadHead(raw)
	if from.Address == "" && head.From != nil {
		m.From = *head.From
	}
	if len(to) == 0 {
		m.To = head.To
		m.Cc = head.Cc
		m.Bcc = head.Bcc
	}
	m.MessageID = head.MessageID
	return m
}

// Warnf adds a warning, which the stored mail shows.
func (m *Mail) Warnf(format string, args ...any) {
	m.Warnings = append(m.Warnings, fmt.Sprintf(format, args...))
}

// RecipientCount counts To, Cc and Bcc.
func (m *Mail) RecipientCount() int { return len(m.To) + len(m.Cc) + len(m.Bcc) }

// bytes returns the mail as it is stored.
func (m *Mail) bytes(maxSize int64) ([]byte, *Refusal) {
	if m.Raw != nil {
		return m.Raw, nil
	}
	filled, err := m.substitute(maxSize)
	if err != nil {
		return nil, overMaxSize("mail", maxSize)
	}
	filled.QuotedPrintable = true
	raw, err := filled.Bytes()
	if err != nil {
		return nil, Invalidf("The mail cannot be built: %v.", err)
	}
	return raw, nil
}

// substitute fails if the texts grow past maxSize.
func (m *Mail) substitute(maxSize int64) (compose.Mail, error) {
	filled := m.Mail
	if len(m.Substitutions) == 0 {
		return filled, nil
	}
	replacer := strings.NewReplacer(m.Substitutions...)
	texts := []*string{&filled.Subject, &filled.Text, &filled.HTML}
	filled.Headers = slices.Clone(m.Headers)
	for i := range filled.Headers {
		texts = append(texts, &filled.Headers[i].Value)
	}
	room := maxSize
	for _, text := range texts {
		result := limitedText{limit: room}
		if _, err := replacer.WriteString(&result, *text); err != nil {
			return compose.Mail{}, err
		}
		*text = result.text.String()
		room -= int64(len(*text))
	}
	return filled, nil
}

type limitedText struct {
	text  strings.Builder
	limit int64
}

func (l *limitedText) Write(p []byte) (int, error) {
	if int64(l.text.Len()+len(p)) > l.limit {
		return 0, errors.New("the text is too long")
	}
	return l.text.Write(p)
}

// head returns as much of the mail's header as can hold a run marker. It works for a mail that cannot be composed too.
func (m *Mail) head() message.Head {
	if m.Raw != nil {
		return message.ReadHead(m.Raw)
	}
	head := message.Head{Subject: m.Subject}
	for _, field := range m.Headers {
		head.Headers = append(head.Headers, message.Header{Name: field.Name, Value: field.Value})
	}
	return head
}
