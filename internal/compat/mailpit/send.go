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

type draft struct {
	From                contact
	To, Cc, ReplyTo     []contact
	Bcc, Tags           []string
	Subject, Text, HTML string
	Headers             map[string]string
	Attachments         []struct{ Filename, Content, ContentType, ContentID string }
}

// builtHeaders come from the draft's own fields.
var builtHeaders = []string{"From", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject", "Content-Type", "Mime-Version"}

// send is the one route whose errors are JSON.
func (d *door) send(w http.ResponseWriter, r *http.Request) error {
	stored, err := d.deliver(r)
	if err != nil {
		refused := d.box.Refusal(err)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(refused.Status)
		return wire.JSON(w, object{"Error": refused.Detail})
	}
	return wire.JSON(w, object{"ID": stored.ID})
}

func (d *door) deliver(r *http.Request) (*message.Summary, error) {
	var body draft
	if err := readJSON(r, &body, false); err != nil {
		return nil, err
	}
	builder, envelope, err := body.address(enmime.Builder())
	if err == nil {
		builder, err = body.label(builder)
	}
	if err == nil {
		builder, err = body.fill(builder)
	}
	if err != nil {
		return nil, err
	}
	var raw bytes.Buffer
	root, err := builder.Build()
	if err == nil {
		err = root.Encode(&raw)
	}
	if err != nil {
		return nil, wire.BadRequest("The mail cannot be built: %v.", err)
	}
	user, _, _ := r.BasicAuth()
	return d.box.Deliver(r.Context(), envelope, message.Session{Via: "http", Remote: r.RemoteAddr, User: user}, &raw)
}

func (m draft) address(b enmime.MailBuilder) (enmime.MailBuilder, message.Envelope, error) {
	var faults error
	read := func(role string, contacts ...contact) (list []mail.Address) {
		for _, c := range contacts {
			parsed, err := mail.ParseAddress(c.Email)
			if err != nil {
				faults = cmp.Or(faults, wire.BadRequest("invalid %s address: %.200q", role, c.Email))
				parsed = &mail.Address{}
			}
			list = append(list, mail.Address{Name: cmp.Or(c.Name, parsed.Name), Address: parsed.Address})
		}
		return list
	}
	from, to, cc := read("From", m.From)[0], read("To", m.To...), read("Cc", m.Cc...)
	var bcc []mail.Address
	for _, email := range m.Bcc {
		bcc = append(bcc, read("Bcc", contact{Email: email})...)
	}
	envelope := message.Envelope{From: from.Address}
	for _, recipient := range slices.Concat(to, cc, bcc) {
		envelope.To = append(envelope.To, recipient.Address)
	}
	b = b.From(from.Name, from.Address).ToAddrs(to).CCAddrs(cc).BCCAddrs(bcc).ReplyToAddrs(read("Reply-To", m.ReplyTo...))
	return b, envelope, faults
}

// label sets the headers. enmime encodes a value that holds a line break, but writes names as they are.
func (m draft) label(b enmime.MailBuilder) (enmime.MailBuilder, error) {
	b = b.Subject(m.Subject)
	if len(m.Tags) > 0 {
		b = b.Header("X-Tags", strings.Join(m.Tags, ", "))
	}
	for name, value := range m.Headers {
		if !httpguts.ValidHeaderFieldName(name) {
			return b, wire.BadRequest("%.60q is not a header name.", name)
		}
		if slices.Contains(builtHeaders, textproto.CanonicalMIMEHeaderKey(name)) {
			return b, wire.BadRequest("cannot overwrite header: %q", name)
		}
		b = b.Header(name, value)
	}
	if b.GetHeader("Message-Id") == "" {
		b = b.Header("Message-Id", "<"+rand.Text()+wire.MadeUpDomain+">")
	}
	return b, nil
}

func (m draft) fill(b enmime.MailBuilder) (enmime.MailBuilder, error) {
	if m.Text != "" {
		b = b.Text([]byte(m.Text))
	}
	if m.HTML != "" {
		b = b.HTML([]byte(m.HTML))
	}
	for _, a := range m.Attachments {
		encoded := a.Content[strings.LastIndexByte(a.Content, ',')+1:] // browsers give a data: URL
		content, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return b, wire.BadRequest("The Content of attachment %.60q is not base64: %v.", a.Filename, err)
		}
		// enmime adds the parameters that it needs, and can add none to a type that has some.
		kind, _, err := mime.ParseMediaType(cmp.Or(a.ContentType, http.DetectContentType(content)))
		if err != nil && !errors.Is(err, mime.ErrInvalidMediaParameter) || strings.HasPrefix(kind, "multipart/") {
			return b, wire.BadRequest("The ContentType of attachment %.60q is not a type such as image/png.", a.Filename)
		}
		if strings.ContainsFunc(a.ContentID, unicode.IsControl) {
			return b, wire.BadRequest("The ContentID of attachment %.60q holds a control character.", a.Filename)
		}
		if a.ContentID != "" {
			b = b.AddInline(content, kind, a.Filename, a.ContentID)
		} else {
			b = b.AddAttachment(content, kind, a.Filename)
		}
	}
	return b, nil
}
