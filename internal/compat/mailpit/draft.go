package mailpit

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/compose"
	"github.com/catcher-mail/catcher/internal/message"
)

type contact struct{ Email, Name string }

// draft is the body of POST /api/v1/send.
type draft struct {
	From                contact
	To, Cc, ReplyTo     []contact
	Bcc, Tags           []string
	Subject, Text, HTML string
	Headers             map[string]string
	Attachments         []struct{ Filename, Content, ContentType, ContentID string }
}

// reservedHeaders are set from the draft's other fields.
var reservedHeaders = []string{"From", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject", "Content-Type", "Mime-Version"}

// mail checks the draft as Mailpit does, and converts it.
func (d draft) mail() (compose.Mail, error) {
	var blind []contact
	for _, email := range d.Bcc {
		blind = append(blind, contact{Email: email})
	}
	from, fromErr := parseContacts("From", d.From)
	to, toErr := parseContacts("To", d.To...)
	cc, ccErr := parseContacts("Cc", d.Cc...)
	bcc, bccErr := parseContacts("Bcc", blind...)
	replyTo, replyToErr := parseContacts("Reply-To", d.ReplyTo...)
	headers, headersErr := d.headers()
	attachments, attachmentsErr := d.attachments()
	if err := cmp.Or(fromErr, toErr, ccErr, bccErr, replyToErr, headersErr, attachmentsErr); err != nil {
		return compose.Mail{}, err
	}
	return compose.Mail{
		From:        from[0],
		To:          to,
		Cc:          cc,
		Bcc:         bcc,
		ReplyTo:     replyTo,
		MessageID:   rand.Text() + wire.GeneratedDomain,
		Subject:     d.Subject,
		Text:        d.Text,
		HTML:        d.HTML,
		Headers:     headers,
		Attachments: attachments,
	}, nil
}

func parseContacts(field string, contacts ...contact) ([]message.Address, error) {
	var list []message.Address
	for _, c := range contacts {
		parsed, err := mail.ParseAddress(c.Email)
		if err != nil {
			return nil, wire.BadRequest("invalid %s address: %.200q", field, c.Email)
		}
		list = append(list, message.Address{Name: cmp.Or(c.Name, parsed.Name), Address: parsed.Address})
	}
	return list, nil
}

func (d draft) headers() ([]compose.Header, error) {
	var headers []compose.Header
	if len(d.Tags) > 0 {
		headers = append(headers, compose.Header{Name: "X-Tags", Value: strings.Join(d.Tags, ", ")})
	}
	for name, value := range d.Headers {
		if slices.Contains(reservedHeaders, textproto.CanonicalMIMEHeaderKey(name)) {
			return nil, wire.BadRequest("cannot overwrite header: %q", name)
		}
		headers = append(headers, compose.Header{Name: name, Value: value})
	}
	return headers, nil
}

func (d draft) attachments() ([]compose.Attachment, error) {
	var attachments []compose.Attachment
	for _, a := range d.Attachments {
		encoded := a.Content[strings.LastIndexByte(a.Content, ',')+1:] // browsers send a data: URL
		content, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return nil, wire.BadRequest("The Content of attachment %.60q is not base64: %v.", a.Filename, err)
		}
		attachments = append(attachments,
			compose.Attachment{Filename: a.Filename, ContentType: a.ContentType, ContentID: a.ContentID, Content: content})
	}
	return attachments, nil
}
