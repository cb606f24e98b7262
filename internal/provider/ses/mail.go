package ses

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/catcher-mail/catcher/internal/compose"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/provider"
)

// mail converts a request. The error is catcher's own: what SES would refuse is in the mail's Refusal.
func (p *ses) mail(r *provider.Request, request sendRequest) (*provider.Mail, error) {
	m := request.addressedMail()
	m.ID = fmt.Sprintf("%016x-%s-000000", time.Now().UnixMilli(), uuid.NewString())
	m.MessageID = m.ID + "@email.amazonses.com"
	m.EventData = provider.Object{"tags": request.tags(), "baseURL": r.BaseURL()}
	m.Refusal = cmp.Or(request.checkAddresses(m), request.Content.check())

	if simple := request.Content.Simple; simple != nil {
		m.Subject = optional.OrZero(simple.Subject).Data
		m.Text = optional.OrZero(simple.Body.Text).Data
		m.HTML = optional.OrZero(simple.Body.HTML).Data
		m.Headers = simple.Headers
		m.Attachments = convertAttachments(simple.Attachments)
	}
	if templated := request.Content.Template; templated != nil && m.Refusal == nil {
		m.Headers = templated.Headers
		m.Attachments = convertAttachments(templated.Attachments)
		return m, p.fillFromTemplate(m, templated)
	}
	return m, nil
}

func (s sendRequest) addressedMail() *provider.Mail {
	from := provider.Address(s.FromEmailAddress)
	to := provider.Addresses(s.Destination.ToAddresses...)
	cc := provider.Addresses(s.Destination.CcAddresses...)
	bcc := provider.Addresses(s.Destination.BccAddresses...)
	if s.Content.Raw != nil {
		return provider.RawMail(s.Content.Raw.Data, from, slices.Concat(to, cc, bcc))
	}
	replyTo := provider.Addresses(s.ReplyToAddresses...)
	return &provider.Mail{Mail: compose.Mail{From: from, To: to, Cc: cc, Bcc: bcc, ReplyTo: replyTo}}
}

// tags returns the tags as events give them.
func (s sendRequest) tags() map[string][]string {
	tags := map[string][]string{}
	for _, t := range s.EmailTags {
		tags[t.Name] = []string{t.Value}
	}
	if s.ConfigurationSetName != "" {
		tags["ses:configuration-set"] = []string{s.ConfigurationSetName}
	}
	return tags
}

func convertAttachments(attachments []attachment) []compose.Attachment {
	var converted []compose.Attachment
	for _, a := range attachments {
		file := compose.Attachment{Filename: a.FileName, ContentType: a.ContentType, Content: a.RawContent}
		if a.ContentDisposition != "ATTACHMENT" {
			file.ContentID = a.ContentID
		}
		converted = append(converted, file)
	}
	return converted
}

// fillFromTemplate sets the subject and bodies, or else the mail's Refusal.
func (p *ses) fillFromTemplate(m *provider.Mail, c *templateContent) error {
	defaults, _ := parseData(c.TemplateData) // check has refused bad data
	replacements, _ := parseData(c.replacementData)
	data := provider.Merge(defaults, replacements)

	source := c.TemplateContent
	if source == nil {
		stored, err := p.templates.find(c.name())
		if err != nil {
			return err
		}
		if stored == nil {
			m.UseMissingTemplate(c.name(), data)
			return nil
		}
		source = stored
	}
	m.Refusal = source.render(m, data)
	return nil
}

// name returns the stored template's name. An ARN ends in ":template/NAME".
func (c *templateContent) name() string {
	_, fromARN, _ := strings.Cut(c.TemplateArn, ":template/")
	return cmp.Or(c.TemplateName, fromARN)
}

func parseData(text string) (provider.Object, *provider.Refusal) {
	var data provider.Object
	if text != "" && provider.DecodeJSON([]byte(text), &data) != nil {
		return nil, provider.Invalidf("Template data is invalid: it must be a JSON object.")
	}
	return data, nil
}
