package ses

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/provider"
)

const maxMailSizeV1 = 10 << 20

// action serves one value of a v1 form's Action field. It returns what goes into the answer's Result element.
type action func(*provider.Request, form) (result any, err error)

func (p *ses) routeV1() provider.Route {
	actions := map[string]action{
		"SendEmail":                p.sendEmailV1,
		"SendRawEmail":             p.sendRawEmailV1,
		"SendTemplatedEmail":       p.sendTemplatedEmailV1,
		"SendBulkTemplatedEmail":   p.sendBulkV1,
		"GetSendQuota":             getSendQuotaV1,
		"GetAccountSendingEnabled": getSendingEnabledV1,
		"CreateTemplate":           p.createTemplateV1,
		"UpdateTemplate":           p.updateTemplateV1,
		"GetTemplate":              p.getTemplateV1,
		"DeleteTemplate":           p.deleteTemplateV1,
		"ListTemplates":            p.listTemplatesV1,
	}
	handle := func(r *provider.Request) (provider.Response, error) { return serveV1(r, actions) }
	return provider.Route{Pattern: "POST /{$}", MaxMailSize: maxMailSizeV1, Handle: handle, Refuse: refuseV1}
}

func serveV1(r *provider.Request, actions map[string]action) (provider.Response, error) {
	parsed, refusal := r.ParseForm()
	if refusal != nil {
		return provider.Response{}, r.Refuse(refusal)
	}
	name := parsed.Get("Action")
	serve, isServed := actions[name]
	if !isServed {
		served := strings.Join(slices.Sorted(maps.Keys(actions)), ", ")
		refusal := provider.Invalidf("catcher does not serve the action %.60q. It serves: %s.", name, served)
		return provider.Response{}, refusal.WithCode(codeInvalidAction)
	}
	result, err := serve(r, newForm(parsed.Values))
	if err != nil {
		return provider.Response{}, err
	}
	return resultV1(name, result), nil
}

type sentV1 struct {
	MessageID string `xml:"MessageId"`
}

func (p *ses) sendEmailV1(r *provider.Request, f form) (any, error) {
	simple := &simpleContent{Subject: f.text("Message.Subject")}
	simple.Body.Text = f.text("Message.Body.Text")
	simple.Body.HTML = f.text("Message.Body.Html")
	id, err := p.send(r, f.sendRequest(content{Simple: simple}), nil)
	return sentV1{MessageID: id}, err
}

func (p *ses) sendRawEmailV1(r *provider.Request, f form) (any, error) {
	raw, refusal := f.bytes("RawMessage.Data")
	request := f.sendRequest(content{Raw: &rawContent{Data: raw}})
	request.Destination.ToAddresses = f.list("Destinations")
	id, err := p.send(r, request, refusal)
	return sentV1{MessageID: id}, err
}

func (p *ses) sendTemplatedEmailV1(r *provider.Request, f form) (any, error) {
	template := f.templateContent("TemplateData")
	id, err := p.send(r, f.sendRequest(content{Template: &template}), nil)
	return sentV1{MessageID: id}, err
}

func (p *ses) sendBulkV1(r *provider.Request, f form) (any, error) {
	mails, err := p.sendBulk(r, f.bulkRequest(), nil)
	if err != nil {
		return nil, err
	}
	type entry struct {
		Status    string
		MessageID string `xml:"MessageId,omitempty"`
		Error     string `xml:",omitempty"`
	}
	var result struct {
		Entries []entry `xml:"Status>member"`
	}
	for _, m := range mails {
		if m.Refusal != nil {
			result.Entries = append(result.Entries, entry{Status: errorsV1[m.Refusal.Cause].bulkStatus, Error: m.Refusal.Message})
		} else {
			result.Entries = append(result.Entries, entry{Status: "Success", MessageID: m.ID})
		}
	}
	return result, nil
}

func getSendQuotaV1(*provider.Request, form) (any, error) {
	type quota struct{ MaxSendRate, Max24HourSend, SentLast24Hours int }
	return quota{MaxSendRate: maxSendRate, Max24HourSend: max24HourSend}, nil
}

func getSendingEnabledV1(*provider.Request, form) (any, error) {
	return struct{ Enabled bool }{Enabled: true}, nil
}

func (p *ses) createTemplateV1(_ *provider.Request, f form) (any, error) {
	return struct{}{}, p.templates.create(f.Get("Template.TemplateName"), f.template())
}

func (p *ses) updateTemplateV1(_ *provider.Request, f form) (any, error) {
	return struct{}{}, p.templates.update(f.Get("Template.TemplateName"), f.template())
}

func (p *ses) deleteTemplateV1(_ *provider.Request, f form) (any, error) {
	return struct{}{}, p.templates.delete(f.Get("TemplateName"))
}

func (p *ses) getTemplateV1(_ *provider.Request, f form) (any, error) {
	type result struct {
		Name    string `xml:"Template>TemplateName"`
		Subject string `xml:"Template>SubjectPart,omitempty"`
		Text    string `xml:"Template>TextPart,omitempty"`
		HTML    string `xml:"Template>HtmlPart,omitempty"`
	}
	name := f.Get("TemplateName")
	t, err := p.templates.get(name)
	return result{Name: name, Subject: t.Subject, Text: t.Text, HTML: t.HTML}, err
}

func (p *ses) listTemplatesV1(*provider.Request, form) (any, error) {
	type member struct{ Name, CreatedTimestamp string }
	var result struct {
		Members []member `xml:"TemplatesMetadata>member"`
	}
	list, err := p.templates.list()
	for _, listed := range list {
		result.Members = append(result.Members, member{listed.Name, listed.Created.Format(time.RFC3339)})
	}
	return result, err
}
