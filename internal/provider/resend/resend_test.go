package resend_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/provider/providertest"
	"github.com/catcher-mail/catcher/internal/provider/resend"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

const reader = "reader@example.com"

func start(t *testing.T) *providertest.Port {
	services := servicetest.New(t)
	return providertest.Serve(t, services, resend.New(services.Settings))
}

// email returns a valid body. A field that is given again overrides the first.
func email(fields string) string {
	return `{"from": "[Test] Shop <app@example.com>", "to": "reader@example.com", "subject": "Hello", "text": "Hello", ` + fields + `}`
}

func TestRefusals(t *testing.T) {
	for _, tt := range []struct{ fields, name, text string }{
		{`"from": ""`, "missing_required_field", "`from`"},
		{`"subject": ""`, "missing_required_field", "`subject`"},
		{`"text": ""`, "missing_required_field", "`html` or `text`"},
		{`"from": "Shop"`, "validation_error", "Invalid `from`"},
		{`"cc": "a@example.com, b@example.com"`, "validation_error", "Invalid `cc`"},
		{`"cc": "a@example.com\r\nBcc: b@example.com"`, "validation_error", "Invalid `cc`"},
		{`"bcc": {"email": "a@example.com"}`, "validation_error", "Invalid `bcc`"},
		{`"cc": [` + strings.Repeat(`"a@example.com",`, 50) + `"b@example.com"]`, "validation_error", "at most 50"},
		{`"subject": 7`, "validation_error", "cannot be a JSON number"},
		{`"headers": {"a b": "c"}`, "validation_error", "not a header name"},
		{`"tags": [{"name": "kind", "value": "sign in"}]`, "validation_error", "Tags"},
		{`"template": {"id": "welcome"}`, "validation_error", "`template`"},
		{`"attachments": [{"filename": "a.txt"}]`, "invalid_attachment", "`content` or `path`"},
		{`"attachments": [{"filename": "a.txt", "content": "%%"}]`, "invalid_attachment", "base64"},
	} {
		port := start(t)
		providertest.ExpectText(t, port.Expect(422, "POST /emails", email(tt.fields)).Body, tt.name, tt.text)
		port.ExpectRefused(reader, tt.text)
	}
}

func TestAttachmentsInEachForm(t *testing.T) {
	for _, content := range []string{`"AP8K"`, `[0, 255, 10]`, `{"type": "Buffer", "data": [0, 255, 10]}`} {
		port := start(t)
		port.Expect(200, "POST /emails", email(`"headers": [], "cc": [], "bcc": null, "reply_to": "",
			"attachments": [{"filename": "a.txt", "content": `+content+`}]`))
		if got := port.OnlyMail().Body.Parsed.Attachments[0].Bytes(); string(got) != "\x00\xff\n" {
			t.Errorf("%s came back as %q", content, got)
		}
	}
}

func TestAttachmentURLIsNotFetched(t *testing.T) {
	files := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the URL was fetched") }))
	defer files.Close()
	port := start(t)
	port.Expect(200, "POST /emails", email(`"attachments": [{"filename": "a.pdf", "path": "`+files.URL+`/a.pdf"}]`))
	providertest.ExpectText(t, fmt.Sprint(port.OnlyMail().Session.Warnings), files.URL+"/a.pdf")
}

func TestTemplateMaySupplySenderAndSubject(t *testing.T) {
	port := start(t)
	port.Expect(200, "POST /emails", `{"to": "reader@example.com", "template": {"id": "welcome", "variables": {"FIRST_NAME": "Ann"}}}`)
	providertest.ExpectText(t, port.OnlyMail().Body.Text(), "welcome", "first name: Ann")
}

func TestBatchWithAnInvalidMail(t *testing.T) {
	batch := "[" + email(`"cc": []`) + "," + email(`"to": "buyer@example.com", "subject": ""`) + "]"
	port := start(t)
	port.Expect(422, "POST /emails/batch", batch)
	port.ExpectRefused(reader, "`subject`")
	port.Expect(422, "POST /emails/batch", "["+strings.Repeat(email(`"cc": []`)+",", 100)+email(`"cc": []`)+"]")
	port.ExpectRefused(reader, "1 to 100")

	answer := port.Expect(200, "POST /emails/batch", batch, "x-batch-validation: permissive")
	providertest.ExpectText(t, answer.Body, `"data":[{"id":"`+port.OnlyMail().Session.ProviderMessageID+`"}]`, `"index":1`)
}

func TestIdempotencyKey(t *testing.T) {
	const key = "Idempotency-Key: welcome/1"
	port := start(t)
	body := email(`"cc": []`)
	port.AddFault(`{"to": "reader@example.com", "reply": 451, "times": 1}`)
	port.Expect(429, "POST /emails", body, key)

	var senders sync.WaitGroup
	for range 8 {
		senders.Go(func() {
			got := port.Do("POST /emails", body, key)
			if got.Status != 200 {
				providertest.ExpectText(t, got.Body, "concurrent_idempotent_requests")
			}
		})
	}
	senders.Wait()
	providertest.ExpectText(t, port.Expect(200, "POST /emails", body, key).Body, port.OnlyMail().Session.ProviderMessageID)
	providertest.ExpectText(t, port.Expect(409, "POST /emails", email(`"text": "Other"`), key).Body, "invalid_idempotent_request")
	providertest.ExpectText(t, port.Expect(400, "POST /emails", body, key+strings.Repeat("x", 256)).Body, "invalid_idempotency_key")

	port.Expect(200, "POST /emails", body, key, "Authorization: Bearer run-other")
	if count := len(port.Mails()); count != 2 {
		t.Errorf("%d mails, want one for each API key", count)
	}
}

func TestEvents(t *testing.T) {
	port := start(t)
	port.Expect(200, "POST /emails", email(`"bcc": "audit@example.com", "tags": [{"name": "user", "value": "7"}]`))
	m := port.OnlyMail()
	providertest.ExpectText(t, string(port.Event(m, provider.Bounced, "audit@example.com").Body),
		`"type":"email.bounced"`, `"to":["audit@example.com"]`, `"tags":{"user":"7"}`, `"type":"Permanent"`,
		`"email_id":"`+m.Session.ProviderMessageID)
}
