package postmark_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/apitest"
	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/provider/postmark"
	"github.com/catcher-mail/catcher/internal/provider/providertest"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

func start(t *testing.T) *providertest.Port {
	return providertest.Serve(t, servicetest.New(t), postmark.New())
}

// email returns a valid body. A field that is given again overrides the first.
func email(fields string) string {
	return `{"From": "app@example.com", "To": "\"Doe, Ann\" <reader@example.com>", "TextBody": "Hello", ` + fields + `}`
}

func TestRefusals(t *testing.T) {
	tooLarge := base64.StdEncoding.EncodeToString(make([]byte, 8<<20))
	for _, tt := range []struct {
		route, fields string
		status        int
		code, text    string
	}{
		{"/email", `"From": ""`, 422, "300", "Invalid 'From'"},
		{"/email", `"Cc": "a@example.com, nobody"`, 422, "300", "Invalid 'Cc'"},
		{"/email", `"Bcc": "` + strings.Repeat("a@example.com,", 50) + `"`, 422, "300", "50 recipients"},
		{"/email", `"TextBody": ""`, 422, "300", "TextBody or HtmlBody"},
		{"/email", `"Attachments": [{"Name": "a.txt", "Content": "%"}]`, 422, "300", "base64"},
		{"/email", `"Attachments": [{"Name": "a.pdf", "Content": "` + tooLarge + `"}]`, 413, "300", "provider's limit"},
		{"/email/withTemplate/", `"TemplateId": 0`, 422, "1101", "TemplateAlias"},
	} {
		port := start(t)
		providertest.ExpectText(t, port.Expect(tt.status, "POST "+tt.route, email(tt.fields)).Body, `"ErrorCode":`+tt.code, tt.text)
		port.ExpectRefused("reader@example.com", tt.text)
	}
}

func TestEachMailOfABatchStandsAlone(t *testing.T) {
	port := start(t)
	port.AddFault(`{"to": "gone@example.com", "reply": 550}`)
	entries := []string{
		email(`"TemplateAlias": "welcome", "Subject": 7`),
		email(`"TemplateAlias": "welcome", "Metadata": null`),
		email(`"TemplateAlias": "welcome", "To": "gone@example.com"`),
	}
	results := apitest.JSON[[]struct {
		ErrorCode int
		MessageID string
	}](port.Server, 200, "POST /email/batchWithTemplates", `{"Messages": [`+strings.Join(entries, ",")+`]}`)
	if results[0].ErrorCode != 300 || results[1].MessageID != port.OnlyMail().Session.ProviderMessageID || results[2].ErrorCode != 406 {
		t.Errorf("results = %+v", results)
	}
	if attempts := port.Attempts(); len(attempts) != 2 {
		t.Errorf("attempts = %+v", attempts)
	}
	tooMany := "[" + strings.Repeat(entries[1]+",", 500) + entries[1] + "]"
	providertest.ExpectText(t, port.Expect(422, "POST /email/batch", tooMany).Body, `"ErrorCode":410`)
}

func TestInlineImage(t *testing.T) {
	port := start(t)
	port.Expect(200, "POST /email", email(`"Attachments": [{"Name": "logo.png", "Content": "eA==", "ContentID": "cid:logo"}]`))
	if image := port.OnlyMail().Body.Parsed.Attachments[0]; image.ContentID != "logo" || !image.Inline {
		t.Errorf("image = %+v", image)
	}
}

func TestEvents(t *testing.T) {
	const soft = "SoftBounce@bounce-testing.postmarkapp.com"
	port := start(t)
	port.Expect(200, "POST /email", email(`"Cc": "`+soft+`", "Tag": "welcome", "Metadata": {"user": "7"}`))
	m := port.OnlyMail()
	for _, tt := range []struct {
		eventType       provider.EventType
		recipient, want string
	}{
		{provider.Delivered, "", `"Recipient":"reader@example.com"`},
		{provider.Bounced, "", `"Type":"HardBounce"`},
		{provider.Bounced, soft, `"Type":"SoftBounce"`},
		{provider.Complained, "", `"RecordType":"SpamComplaint"`},
	} {
		providertest.ExpectText(t, string(port.Event(m, tt.eventType, tt.recipient).Body),
			tt.want, `"Tag":"welcome"`, `"Metadata":{"user":"7"}`, `"MessageID":"`+m.Session.ProviderMessageID)
	}
}
