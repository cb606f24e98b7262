// Package compose builds a MIME mail from its fields, for the HTTP APIs that send mail.
package compose

import (
	"bytes"
	"fmt"
	"net/mail"
	"net/textproto"
	"slices"

	"github.com/jhillyerd/enmime/v2"
	"golang.org/x/net/http/httpguts"

	"github.com/catcher-mail/catcher/internal/message"
)

// Mail is what a sender says about a mail. Any text may hold a line break: it is encoded, and never starts a header.
type Mail struct {
	From                 message.Address
	To, Cc, Bcc, ReplyTo []message.Address
	MessageID            string // without angle brackets
	Subject, Text, HTML  string
	Headers              []Header // each replaces a generated header of its name
	Attachments          []Attachment

	// QuotedPrintable makes the bodies fit for SMTP. Without it ASCII text keeps its bare line feeds and long lines.
	QuotedPrintable bool
}

// Header is one field of a mail's header.
type Header struct{ Name, Value string }

// structureHeaders describe how the parts are encoded, so a sender's own values would make the mail unreadable.
var structureHeaders = []string{"Content-Type", "Content-Transfer-Encoding", "Mime-Version"}

// Envelope returns the sender, and everyone in To, Cc and Bcc.
func (m Mail) Envelope() message.Envelope {
	head := message.Head{To: m.To, Cc: m.Cc, Bcc: m.Bcc}
	return head.Envelope(m.From.Address)
}

// Bytes builds the mail. An error is the sender's mistake, and is worded for the sender.
func (m Mail) Bytes() ([]byte, error) {
	builder := enmime.Builder().
		From(m.From.Name, unquote(m.From.Address)).
		ToAddrs(mailAddresses(m.To)).
		CCAddrs(mailAddresses(m.Cc)).
		BCCAddrs(mailAddresses(m.Bcc)).
		ReplyToAddrs(mailAddresses(m.ReplyTo)).
		Subject(m.Subject)
	if m.Text != "" {
		builder = builder.Text([]byte(m.Text))
	}
	if m.HTML != "" {
		builder = builder.HTML([]byte(m.HTML))
	}
	for _, attachment := range m.Attachments {
		builder = attachment.addTo(builder)
	}
	root, err := builder.Build()
	if err != nil {
		return nil, err
	}
	if err := m.prepareParts(root); err != nil {
		return nil, err
	}
	if err := m.setHeaders(root.Header); err != nil {
		return nil, err
	}
	var raw bytes.Buffer
	raw.Grow(m.estimateSize())
	if err := root.Encode(&raw); err != nil {
		return nil, err
	}
	return raw.Bytes(), nil
}

// estimateSize allows for the header, and for base64 with its line breaks.
func (m Mail) estimateSize() int {
	size := 1000 + len(m.Text) + len(m.HTML)
	for _, attachment := range m.Attachments {
		size += len(attachment.Content)
	}
	return size * 7 / 5
}

func mailAddresses(addresses []message.Address) []mail.Address {
	var converted []mail.Address
	for _, address := range addresses {
		converted = append(converted, mail.Address{Name: address.Name, Address: unquote(address.Address)})
	}
	return converted
}

// unquote removes the quotes of an address such as "ann lee"@example.com, because net/mail adds its own.
func unquote(address string) string {
	parsed, err := mail.ParseAddress(address)
	if err != nil {
		return address
	}
	return parsed.Address
}

// setHeaders checks the names: enmime encodes a value that holds a line break, but writes names as they are.
func (m Mail) setHeaders(header textproto.MIMEHeader) error {
	if m.MessageID != "" {
		header.Set("Message-Id", "<"+m.MessageID+">")
	}
	own := textproto.MIMEHeader{}
	for _, field := range m.Headers {
		if !httpguts.ValidHeaderFieldName(field.Name) {
			return fmt.Errorf("%.60q is not a header name", field.Name)
		}
		own.Add(field.Name, field.Value)
	}
	for name, values := range own {
		if !slices.Contains(structureHeaders, name) {
			header[name] = values
		}
	}
	return nil
}
