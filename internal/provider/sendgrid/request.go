package sendgrid

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/compose"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/provider"
)

// request is the body of a send.
type request struct {
	Personalizations []personalization
	From             contact
	ReplyTo          *contact  `json:"reply_to"`
	ReplyToList      []contact `json:"reply_to_list"`
	Subject          string
	Content          []content
	Headers          provider.Object
	Attachments      []attachment
	TemplateID       string `json:"template_id"`
	Categories       []string
	CustomArgs       provider.Object `json:"custom_args"`
	MailSettings     struct {
		SandboxMode struct{ Enable bool } `json:"sandbox_mode"`
	} `json:"mail_settings"`
}

// personalization is one mail. Its fields override those of the request.
type personalization struct {
	From                contact
	To, Cc, Bcc         []contact
	Subject             string
	Headers             provider.Object
	Substitutions       provider.Object
	DynamicTemplateData provider.Object `json:"dynamic_template_data"`
	CustomArgs          provider.Object `json:"custom_args"`
}

type contact struct{ Email, Name string }

type content struct{ Type, Value string }

type attachment struct {
	Filename, Type, Disposition string
	Content                     []byte
	ContentID                   string `json:"content_id"`
}

func (c contact) address() message.Address {
	address := provider.Address(c.Email)
	address.Name = cmp.Or(c.Name, address.Name)
	return address
}

func addresses(contacts []contact) []message.Address {
	var converted []message.Address
	for _, c := range contacts {
		converted = append(converted, c.address())
	}
	return converted
}

func (c content) is(mediaType string) bool {
	return strings.HasPrefix(strings.ToLower(c.Type), mediaType)
}

func (r request) hasDynamicTemplate() bool { return strings.HasPrefix(r.TemplateID, "d-") }

// mails returns one mail for each personalization. They share the ID that the answer gives.
func (r request) mails(id string) []*provider.Mail {
	shared := r.sharedFields()
	var mails []*provider.Mail
	for i, p := range r.Personalizations[:min(len(r.Personalizations), maxRecipients)] {
		m := &provider.Mail{Mail: shared, ID: id, Substitutions: pairs(p.Substitutions)}
		m.MessageID = fmt.Sprintf("%s.%d@sendgrid.invalid", id, i)
		m.From = cmp.Or(p.From, r.From).address()
		m.To = addresses(p.To)
		m.Cc = addresses(p.Cc)
		m.Bcc = addresses(p.Bcc)
		m.Subject = cmp.Or(p.Subject, r.Subject)
		m.Headers = provider.Merge(r.Headers, p.Headers).Headers()

		m.EventData = provider.Merge(r.CustomArgs, p.CustomArgs)
		if len(r.Categories) > 0 {
			m.EventData["category"] = r.Categories
		}
		if r.TemplateID != "" {
			m.UseMissingTemplate(r.TemplateID, r.templateData(p, shared))
		}
		if r.MailSettings.SandboxMode.Enable {
			m.Warnf("sandbox_mode is on, so SendGrid would not deliver this mail.")
		}
		mails = append(mails, m)
	}
	return mails
}

// sharedFields returns what no personalization can override.
func (r request) sharedFields() compose.Mail {
	shared := compose.Mail{ReplyTo: addresses(r.ReplyToList)}
	if r.ReplyTo != nil {
		shared.ReplyTo = addresses([]contact{*r.ReplyTo})
	}
	for _, c := range r.Content {
		switch {
		case c.is("text/plain"):
			shared.Text = c.Value
		case c.is("text/html"):
			shared.HTML = c.Value
		default:
			shared.Attachments = append(shared.Attachments, compose.Attachment{ContentType: c.Type, Content: []byte(c.Value)})
		}
	}
	for _, a := range r.Attachments {
		converted := compose.Attachment{Filename: a.Filename, ContentType: a.Type, Content: a.Content}
		if a.Disposition != "attachment" {
			converted.ContentID = a.ContentID
		}
		shared.Attachments = append(shared.Attachments, converted)
	}
	return shared
}

// templateData returns what a template is filled with. A legacy template also wraps the request's own content.
func (r request) templateData(p personalization, shared compose.Mail) provider.Object {
	data := provider.Merge(p.Substitutions, p.DynamicTemplateData)
	body := cmp.Or(strings.TrimSpace(shared.Text), strings.TrimSpace(shared.HTML))
	if body != "" && !r.hasDynamicTemplate() {
		data["body"] = body
	}
	return data
}

// pairs puts longer placeholders first, so that :name does not replace the start of :name_full.
func pairs(substitutions provider.Object) []string {
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	var list []string
	for _, placeholder := range slices.SortedFunc(maps.Keys(substitutions), longestFirst) {
		if placeholder != "" {
			list = append(list, placeholder, substitutions.Text(placeholder))
		}
	}
	return list
}
