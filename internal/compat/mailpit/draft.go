package mailpit

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"mime"
	"net/http"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
	"unicode"

	"github.com/jhillyerd/enmime/v2"
	"golang.org/x/net/http/httpguts"

	"github.com/catcher-mail/catcher/internal/compat/wire"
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

// compose returns the envelope and the bytes of the mail.
func (d draft) compose() (message.Envelope, []byte, error) {
	builder, envelope, err := d.addAddresses(enmime.Builder())
	if err != nil {
		return envelope, nil, err
	}
	builder, err = d.addHeaders(builder)
	if err != nil {
		return envelope, nil, err
	}
	builder, err = d.addContent(builder)
	if err != nil {
		return envelope, nil, err
	}
	root, err := builder.Build()
	if err != nil {
		return envelope, nil, wire.BadRequest("The mail cannot be built: %v.", err)
	}
	var raw bytes.Buffer
	if err := root.Encode(&raw); err != nil {
		return envelope, nil, wire.BadRequest("The mail cannot be built: %v.", err)
	}
	return envelope, raw.Bytes(), nil
}

func (d draft) addAddresses(b enmime.MailBuilder) (enmime.MailBuilder, message.Envelope, error) {
	var blind []contact
	for _, email := range d.Bcc {
		blind = append(blind, contact{Email: email})
	}
	from, fromErr := parseContacts("From", d.From)
	to, toErr := parseContacts("To", d.To...)
	cc, ccErr := parseContacts("Cc", d.Cc...)
	bcc, bccErr := parseContacts("Bcc", blind...)
	replyTo, replyToErr := parseContacts("Reply-To", d.ReplyTo...)
	if err := cmp.Or(fromErr, toErr, ccErr, bccErr, replyToErr); err != nil {
		return b, message.Envelope{}, err
	}

	envelope := message.Envelope{From: from[0].Address}
	for _, recipient := range slices.Concat(to, cc, bcc) {
		envelope.To = append(envelope.To, recipient.Address)
	}
	b = b.From(from[0].Name, from[0].Address).ToAddrs(to).CCAddrs(cc).BCCAddrs(bcc).ReplyToAddrs(replyTo)
	return b, envelope, nil
}

func parseContacts(field string, contacts ...contact) ([]mail.Address, error) {
	var list []mail.Address
	for _, c := range contacts {
		parsed, err := mail.ParseAddress(c.Email)
		if err != nil {
			return nil, wire.BadRequest("invalid %s address: %.200q", field, c.Email)
		}
		list = append(list, mail.Address{Name: cmp.Or(c.Name, parsed.Name), Address: parsed.Address})
	}
	return list, nil
}

// addHeaders checks the names: enmime encodes a value that holds a line break, but writes names as they are.
func (d draft) addHeaders(b enmime.MailBuilder) (enmime.MailBuilder, error) {
	b = b.Subject(d.Subject)
	if len(d.Tags) > 0 {
		b = b.Header("X-Tags", strings.Join(d.Tags, ", "))
	}
	for name, value := range d.Headers {
		if !httpguts.ValidHeaderFieldName(name) {
			return b, wire.BadRequest("%.60q is not a header name.", name)
		}
		if slices.Contains(reservedHeaders, textproto.CanonicalMIMEHeaderKey(name)) {
			return b, wire.BadRequest("cannot overwrite header: %q", name)
		}
		b = b.Header(name, value)
	}
	if b.GetHeader("Message-Id") == "" {
		b = b.Header("Message-Id", "<"+rand.Text()+wire.GeneratedDomain+">")
	}
	return b, nil
}

func (d draft) addContent(b enmime.MailBuilder) (enmime.MailBuilder, error) {
	if d.Text != "" {
		b = b.Text([]byte(d.Text))
	}
	if d.HTML != "" {
		b = b.HTML([]byte(d.HTML))
	}
	for _, a := range d.Attachments {
		encoded := a.Content[strings.LastIndexByte(a.Content, ',')+1:] // browsers send a data: URL
		content, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return b, wire.BadRequest("The Content of attachment %.60q is not base64: %v.", a.Filename, err)
		}
		// enmime adds the parameters that it needs, and can add none to a type that has some.
		mediaType, _, err := mime.ParseMediaType(cmp.Or(a.ContentType, http.DetectContentType(content)))
		malformed := err != nil && !errors.Is(err, mime.ErrInvalidMediaParameter)
		if malformed || strings.HasPrefix(mediaType, "multipart/") {
			return b, wire.BadRequest("The ContentType of attachment %.60q is not a type such as image/png.", a.Filename)
		}
		if strings.ContainsFunc(a.ContentID, unicode.IsControl) {
			return b, wire.BadRequest("The ContentID of attachment %.60q holds a control character.", a.Filename)
		}
		if a.ContentID != "" {
			b = b.AddInline(content, mediaType, a.Filename, a.ContentID)
		} else {
			b = b.AddAttachment(content, mediaType, a.Filename)
		}
	}
	return b, nil
}
