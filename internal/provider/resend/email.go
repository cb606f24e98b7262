package resend

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/catcher-mail/catcher/internal/compose"
	"github.com/catcher-mail/catcher/internal/provider"
)

const maxRecipientsPerField = 50

// email is the body of a send, or one entry of a batch.
type email struct {
	From                string
	To, Cc, Bcc         addressList
	ReplyTo             addressList `json:"reply_to"`
	Subject, Text, HTML string
	Headers             provider.Object
	Attachments         []attachment
	Tags                []struct{ Name, Value string }
	Template            struct {
		ID        string
		Variables provider.Object
	}
}

// addressList is one string or a list of them.
type addressList []string

// UnmarshalJSON turns any other value into an invalid address. An error would stop the other fields from being read.
func (l *addressList) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*[]string)(l)) == nil {
		return nil
	}
	var one string
	if json.Unmarshal(data, &one) != nil {
		one = "invalid"
	}
	*l = addressList{one}
	return nil
}

type attachment struct {
	Filename    string
	Path        string
	Content     json.RawMessage
	ContentType string `json:"content_type"`
	ContentID   string `json:"content_id"`
}

func decodeMail(body []byte) *provider.Mail {
	var e email
	decodeRefusal := provider.DecodeJSON(body, &e)
	m := e.mail()
	attachmentRefusal := addAttachments(m, e.Attachments)
	m.Refusal = cmp.Or(decodeRefusal, e.checkRequired(), e.checkAddresses(), e.checkTags(), attachmentRefusal)
	return m
}

func (e email) mail() *provider.Mail {
	m := &provider.Mail{ID: uuid.NewString(), EventData: provider.Object{}}
	m.MessageID = m.ID + "@email.amazonses.com"
	m.From = provider.Address(e.From)
	m.To = provider.Addresses(e.To...)
	m.Cc = provider.Addresses(e.Cc...)
	m.Bcc = provider.Addresses(e.Bcc...)
	m.ReplyTo = provider.Addresses(e.ReplyTo...)
	m.Subject = e.Subject
	m.Text = e.Text
	m.HTML = e.HTML
	m.Headers = e.Headers.Headers()

	if e.Template.ID != "" {
		m.UseMissingTemplate(e.Template.ID, e.Template.Variables)
		m.EventData["template_id"] = e.Template.ID
		if e.From == "" {
			m.From.Address = provider.UnknownTemplateSender
		}
	}
	m.EventData["from"] = cmp.Or(e.From, m.From.Address)
	if len(e.Tags) > 0 {
		tags := provider.Object{}
		for _, tag := range e.Tags {
			tags[tag.Name] = tag.Value
		}
		m.EventData["tags"] = tags
	}
	return m
}

func (e email) checkRequired() *provider.Refusal {
	hasBody := e.Text != "" || e.HTML != ""
	hasTemplate := e.Template.ID != "" // which may supply the sender and the subject
	var missing string
	switch {
	case len(provider.Addresses(e.To...)) == 0:
		missing = "`to`"
	case hasTemplate && hasBody:
		return provider.Invalidf("The `template` field cannot be used with `html` or `text`.")
	case hasTemplate:
		return nil
	case strings.TrimSpace(e.From) == "":
		missing = "`from`"
	case e.Subject == "":
		missing = "`subject`"
	case !hasBody:
		missing = "`html` or `text`"
	default:
		return nil
	}
	return provider.Invalidf("Missing %s field.", missing).WithCode("missing_required_field")
}

func (e email) checkAddresses() *provider.Refusal {
	return cmp.Or(
		checkAddressField("from", addressList{e.From}),
		checkAddressField("to", e.To),
		checkAddressField("cc", e.Cc),
		checkAddressField("bcc", e.Bcc),
		checkAddressField("reply_to", e.ReplyTo),
	)
}

func checkAddressField(field string, list addressList) *provider.Refusal {
	if len(list) > maxRecipientsPerField {
		return provider.Invalidf("The `%s` field may have at most %d addresses.", field, maxRecipientsPerField)
	}
	for _, entry := range list {
		_, isInvalid := provider.FindInvalidAddress(entry)
		if isInvalid || len(provider.Addresses(entry)) > 1 {
			return provider.Invalidf("Invalid `%s` field. The email address needs to follow the "+
				"`email@example.com` or `Name <email@example.com>` format.", field)
		}
	}
	return nil
}

var tagText = regexp.MustCompile(`^[A-Za-z0-9_-]*$`)

func (e email) checkTags() *provider.Refusal {
	for _, tag := range e.Tags {
		if !tagText.MatchString(tag.Name + tag.Value) {
			return provider.Invalidf("Tags should only contain ASCII letters, numbers, underscores, or dashes.")
		}
	}
	return nil
}

func addAttachments(m *provider.Mail, attachments []attachment) *provider.Refusal {
	for _, a := range attachments {
		content, isReadable := a.bytes()
		switch {
		case !isReadable:
			return provider.Invalidf("The `content` of attachment %.60q is neither base64 nor a list of bytes.", a.Filename).
				WithCode("invalid_attachment")
		case len(content) == 0 && a.Path != "":
			m.Warnf("The attachment at %.200q is left out, because catcher fetches no URL.", a.Path)
		case content == nil:
			return provider.Invalidf("Attachment must have either a `content` or `path`.").WithCode("invalid_attachment")
		default:
			m.Attachments = append(m.Attachments,
				compose.Attachment{Filename: a.Filename, ContentType: a.ContentType, ContentID: a.ContentID, Content: content})
		}
	}
	return nil
}

// bytes reads base64, a list of byte values (Go and Python), or a Node.js Buffer as JSON.stringify writes it.
func (a attachment) bytes() (content []byte, ok bool) {
	if a.Content == nil || provider.DecodeJSON(a.Content, &content) == nil {
		return content, true
	}
	var buffer struct{ Data []byte }
	refusal := provider.DecodeJSON(a.Content, &buffer)
	return buffer.Data, refusal == nil
}
