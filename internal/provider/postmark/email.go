package postmark

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/google/uuid"

	"github.com/catcher-mail/catcher/internal/compose"
	"github.com/catcher-mail/catcher/internal/provider"
)

const (
	maxRecipients = 50
	testToken     = "POSTMARK_API_TEST"
)

// email is the body of a send, or one entry of a batch.
type email struct {
	From, To, Cc, Bcc, ReplyTo  string
	Subject, TextBody, HTMLBody string
	Headers                     []compose.Header
	Attachments                 []attachment
	Tag, MessageStream          string
	Metadata                    provider.Object

	TemplateID    json.Number
	TemplateAlias string
	TemplateModel provider.Object
}

type attachment struct {
	Name, ContentType, ContentID string
	Content                      []byte
}

func decode(r *provider.Request, body []byte, kind bodyKind) (email, *provider.Mail) {
	var e email
	decodeRefusal := provider.DecodeJSON(body, &e)
	m := e.mail()
	if kind == templateBody {
		m.UseMissingTemplate(e.template(), e.TemplateModel)
	}
	if r.APIKey() == testToken {
		m.Warnf("The token is Postmark's test token, so Postmark would not deliver this mail.")
	}
	m.Refusal = cmp.Or(decodeRefusal, e.checkAddresses(m), e.checkBody(kind))
	return e, m
}

// template returns the template's alias or ID. Some SDKs send the ID 0 for none.
func (e email) template() string {
	if e.TemplateID == "" || e.TemplateID == "0" {
		return e.TemplateAlias
	}
	return e.TemplateID.String()
}

func (e email) mail() *provider.Mail {
	m := &provider.Mail{ID: uuid.NewString()}
	m.MessageID = m.ID + "@mtasv.net"
	m.From = provider.Address(e.From)
	m.To = provider.Addresses(e.To)
	m.Cc = provider.Addresses(e.Cc)
	m.Bcc = provider.Addresses(e.Bcc)
	m.ReplyTo = provider.Addresses(e.ReplyTo)
	m.Subject = e.Subject
	m.Text = e.TextBody
	m.HTML = e.HTMLBody
	m.Headers = e.Headers
	for _, a := range e.Attachments {
		m.Attachments = append(m.Attachments, compose.Attachment{
			Filename:    a.Name,
			ContentType: a.ContentType,
			ContentID:   strings.TrimPrefix(a.ContentID, "cid:"),
			Content:     a.Content,
		})
	}
	m.EventData = provider.Object{
		"Tag":           e.Tag,
		"Metadata":      provider.Merge(e.Metadata),
		"MessageStream": cmp.Or(e.MessageStream, "outbound"),
	}
	return m
}

func (e email) checkAddresses(m *provider.Mail) *provider.Refusal {
	fields := []struct{ name, value string }{
		{"From", e.From}, {"To", e.To}, {"Cc", e.Cc}, {"Bcc", e.Bcc}, {"ReplyTo", e.ReplyTo},
	}
	for _, field := range fields {
		if _, isInvalid := provider.FindInvalidAddress(field.value); isInvalid {
			return provider.Invalidf("Invalid '%s' address: '%.200s'.", field.name, field.value)
		}
	}
	switch {
	case m.From.Address == "":
		return provider.Invalidf("Invalid 'From' address: ''.")
	case m.RecipientCount() == 0:
		return provider.Invalidf("Zero recipients specified")
	case m.RecipientCount() > maxRecipients:
		return provider.Invalidf("Exceeded the limit of %d recipients per message.", maxRecipients)
	}
	return nil
}

func (e email) checkBody(kind bodyKind) *provider.Refusal {
	if kind == templateBody && e.template() == "" {
		return provider.Invalidf("Either the 'TemplateId' or the 'TemplateAlias' must be given.").WithCode(codeNoTemplate)
	}
	if kind == ownBody && e.TextBody == "" && e.HTMLBody == "" {
		return provider.Invalidf("Provide either email TextBody or HtmlBody or both.")
	}
	return nil
}
