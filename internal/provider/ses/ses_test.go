package ses_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/provider/providertest"
	"github.com/catcher-mail/catcher/internal/provider/ses"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/store"
)

const (
	sendV2 = "POST /v2/email/outbound-emails"
	simple = `"Simple": {"Subject": {"Data": "Hello"}, "Body": {"Text": {"Data": "Hello"}}}`
)

func start(t *testing.T) *providertest.Port {
	services := servicetest.New(t)
	return providertest.Serve(t, services, ses.New(services.Settings))
}

// email returns a v2 body with a sender, a recipient, a content and more fields.
func email(content, fields string) string {
	return `{"FromEmailAddress": "app@example.com", "Destination": {"ToAddresses": ["reader@example.com"]},
		"Content": {` + content + `}` + fields + `}`
}

func templated(source, data string) string {
	return email(fmt.Sprintf(`"Template": {%s, "TemplateData": %q}`, source, data), "")
}

func TestRefusals(t *testing.T) {
	for body, text := range map[string]string{
		email(simple, `, "FromEmailAddress": ""`):                                                                      "'From'",
		email(simple, `, "Destination": {"CcAddresses": ["nobody"]}`):                                                  "Missing final '@domain'",
		email(simple, `, "Destination": {"CcAddresses": ["é@example.com"]}`):                                           "ASCII",
		email(simple, `, "Destination": {"CcAddresses": [`+strings.Repeat(`"a@example.com",`, 49)+`"b@example.com"]}`): "exceeds 50",
		email("", ""): "exactly one",
		email(`"Simple": {"Subject": {"Data": "Hello"}, "Body": {}}`, ""): "Text or Html",
		email(`"Raw": {}`, ""):                                  "required",
		templated(`"TemplateName": "welcome"`, "{"):             "Template data",
		templated(`"TemplateContent": {"Text": "{{#if"}`, "{}"): "template is invalid",
		templated(`"TemplateContent": {"Text": "`+strings.Repeat("{{#if a}}", 2001)+strings.Repeat("{{/if}}", 2001)+`"}`, "{}"): "2000 blocks",
	} {
		port := start(t)
		answer := port.Expect(400, sendV2, body)
		providertest.ExpectText(t, answer.Header.Get("X-Amzn-Errortype")+answer.Body, "BadRequestException", text)
		port.ExpectRefused("reader@example.com", text)
	}
}

func TestRawMailIsStoredAsSent(t *testing.T) {
	raw := "From: app@example.com\nTo: reader@example.com\nBcc: audit@example.com\n\n\xe9\n" + strings.Repeat("bare\n", 100)
	encoded := base64.StdEncoding.EncodeToString([]byte(raw))
	wrapped := encoded[:76] + "\r\n" + encoded[76:152] + "\n" + encoded[152:]
	for _, tt := range []struct{ route, body, envelope string }{
		{sendV2, fmt.Sprintf(`{"Content": {"Raw": {"Data": %q}}}`, wrapped), "{app@example.com [reader@example.com audit@example.com]}"},
		{
			"POST /",
			"Action=SendRawEmail&AWSAccessKeyId=secret&Source=bounces@example.com&Destinations.member.1=Ann+<only@example.com>" +
				"&RawMessage.Data=" + url.QueryEscape(wrapped),
			"{bounces@example.com [only@example.com]}",
		},
	} {
		port := start(t)
		port.Expect(200, tt.route, tt.body)
		m := port.OnlyMail()
		if m.Raw != raw || fmt.Sprint(m.Envelope) != tt.envelope || strings.Contains(m.Session.Transcript, "secret") {
			t.Errorf("%s: stored %q for %v, from:\n%s", tt.route, m.Raw, m.Envelope, m.Session.Transcript)
		}
	}
}

func TestHandlebars(t *testing.T) {
	for _, tt := range []struct{ text, data, want, warning string }{
		{"{{link}} {{user.name}}", `{"link": "https://example.com/?a=1&b=2", "user": {"name": "<Ann>"}}`, "https://example.com/?a=1&b=2 <Ann>", ""},
		{"{{#each items}}{{@index}}={{this}};{{/each}}", `{"items": [12345678901234567890, 1.50]}`, "0=12345678901234567890;1=1.50;", ""},
		{"{{#if a}}A{{/if}}{{#if b}}B{{/if}}{{#if c}}C{{else}}none{{/if}}", `{"a": 0, "b": ""}`, "none", ""},
		{"Hello {{name}}{{code}}!", `{"code": 7}`, "Hello 7!", "lacks name."},
	} {
		port := start(t)
		port.Expect(200, sendV2, templated(fmt.Sprintf(`"TemplateContent": {"Html": %q}`, tt.text), tt.data))
		m := port.OnlyMail()
		warnings := strings.Join(m.Session.Warnings, " ")
		if m.Body.Parsed.HTML != tt.want || !strings.Contains(warnings, tt.warning) || (tt.warning == "") != (warnings == "") {
			t.Errorf("%s gave %q with the warnings %q", tt.text, m.Body.Parsed.HTML, warnings)
		}
	}
}

func TestStoredTemplatesOutlastARestart(t *testing.T) {
	const create = "Action=CreateTemplate&Template.TemplateName=welcome&Template.SubjectPart=For+{{name}}&Template.TextPart=Hello"
	path := filepath.Join(t.TempDir(), "mail.db")
	services, stop := servicetest.Open(t, path, service.Options{}, store.Retention{})
	providertest.Serve(t, services, ses.New(services.Settings)).Expect(200, "POST /", create)
	stop()

	services, _ = servicetest.Open(t, path, service.Options{}, store.Retention{})
	port := providertest.Serve(t, services, ses.New(services.Settings))
	send := templated(`"TemplateArn": "arn:aws:ses:us-east-1:1:template/welcome"`, `{"name": "Ann"}`)
	port.Expect(200, sendV2, send)
	providertest.ExpectText(t, port.Expect(400, "POST /", create).Body, "<Code>AlreadyExists<")

	port.Expect(200, "PUT /v2/email/templates/welcome", `{"TemplateContent": {"Subject": "Dear {{name}}", "Text": "Hello"}}`)
	port.Expect(200, sendV2, send)

	port.Expect(200, "DELETE /v2/email/templates/welcome", "")
	port.Expect(404, "GET /v2/email/templates/welcome", "")
	providertest.ExpectText(t, port.Expect(200, "GET /v2/email/templates", "").Body, `"TemplatesMetadata":[]`)
	port.Expect(200, sendV2, send)
	port.Expect(200, "POST /", create)

	for i, want := range []string{"For Ann", "Dear Ann", "welcome"} {
		providertest.ExpectText(t, port.Mails()[i].Subject, want)
	}
}

func TestBulkEntriesStandAlone(t *testing.T) {
	port := start(t)
	port.Expect(200, "POST /", "Action=CreateTemplate&Template.TemplateName=t&Template.SubjectPart={{greeting}}+{{name}}")
	answer := port.Expect(200, "POST /", `Action=SendBulkTemplatedEmail&Source=app@example.com&Template=t`+
		`&DefaultTemplateData={"greeting":"Hello","name":"friend"}`+
		`&Destinations.member.1.Destination.ToAddresses.member.1=nobody`+
		`&Destinations.member.2.Destination.ToAddresses.member.1=reader@example.com`+
		`&Destinations.member.2.ReplacementTemplateData={"name":"Ann"}`)
	m := port.OnlyMail()
	providertest.ExpectText(t, m.Subject, "Hello Ann")
	providertest.ExpectText(t, answer.Body, "<Status><member><Status>InvalidParameterValue</Status>",
		"<member><Status>Success</Status><MessageId>"+m.Session.ProviderMessageID)
}

func TestUnknownActionNamesTheServedOnes(t *testing.T) {
	providertest.ExpectText(t, start(t).Expect(400, "POST /", "Action=<ListIdentities>").Body,
		"<Code>InvalidAction<", "&lt;ListIdentities&gt;", "SendRawEmail")
}

func TestEvents(t *testing.T) {
	port := start(t)
	port.Expect(200, sendV2, email(simple, `, "EmailTags": [{"Name": "user", "Value": "7"}]`))
	m := port.OnlyMail()
	for eventType, want := range map[provider.EventType]string{
		provider.Delivered:  `"recipients":["reader@example.com"]`,
		provider.Bounced:    `"bounceType":"Permanent"`,
		provider.Complained: `"complainedRecipients":[{"emailAddress":"reader@example.com"}]`,
	} {
		var envelope struct{ Message, SigningCertURL string }
		if err := json.Unmarshal(port.Event(m, eventType, "").Body, &envelope); err != nil {
			t.Fatal(err)
		}
		providertest.ExpectText(t, envelope.Message, want, `"tags":{"user":["7"]}`, `"messageId":"`+m.Session.ProviderMessageID)
		certificate := port.Expect(200, "GET "+strings.TrimPrefix(envelope.SigningCertURL, port.URL), "").Body
		if !strings.Contains(certificate, "BEGIN CERTIFICATE") || strings.Contains(certificate, "PRIVATE") {
			t.Errorf("the certificate is %s", certificate)
		}
	}
}
