package sendgrid_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/provider/providertest"
	"github.com/catcher-mail/catcher/internal/provider/sendgrid"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

const route = "POST /v3/mail/send"

func start(t *testing.T) *providertest.Port {
	services := servicetest.NewWith(t, service.Options{MaxSize: 1 << 20})
	return providertest.Serve(t, services, sendgrid.New(services.Settings))
}

// body returns a valid body with more fields, for its personalization and for itself. A repeated one overrides the first.
func body(personal, shared string) string {
	return fmt.Sprintf(`{"personalizations": [{"to": [{"email": "reader@example.com"}] %s}], "from": {"email": "app@example.com"},
		"subject": "Hello", "content": [{"type": "text/plain", "value": "Hello"}] %s}`, personal, shared)
}

func TestRefusals(t *testing.T) {
	for _, tt := range []struct{ personal, shared, field, text string }{
		{`, "bcc": [{"email": "Reader@example.com"}]`, "", "personalizations.0.bcc", "should be unique"},
		{`, "cc": [{"email": "nobody"}]`, "", "personalizations.0.cc.0.email", "valid address"},
		{`, "cc": [` + strings.Repeat(`{"email": "a@example.com"},`, 999) + `{}]`, "", "personalizations", "1000"},
		{`, "headers": {"Reply-To": "a@example.com"}`, "", "personalizations.0.headers", "reserved"},
		{`, "substitutions": {"a": "b"}`, `, "template_id": "d-1"`, "personalizations.0.substitutions", "dynamic"},
		{"", `, "from": {"email": "app"}`, "from.email", "valid address"},
		{"", `, "subject": ""`, "subject", "required"},
		{"", `, "content": []`, "content", "required"},
		{"", `, "content": [{"type": "text/html", "value": ""}]`, "content.0.value", "one character"},
		{"", `, "content": [{"type": "text/html", "value": "a"}, {"type": "text/plain", "value": "a"}]`, "content", "must be first"},
		{"", `, "attachments": [{"content": "eA=="}]`, "attachments.0.filename", "required"},
	} {
		port := start(t)
		providertest.ExpectText(t, port.Expect(400, route, body(tt.personal, tt.shared)).Body, `"field":"`+tt.field+`"`, tt.text)
		port.ExpectRefused("reader@example.com", tt.text)
	}
}

func TestEachPersonalizationIsAMail(t *testing.T) {
	port := start(t)
	port.Expect(202, route, `{"from": {"email": "app@example.com"}, "subject": "For :name", "headers": {"X-Kind": "shared"},
		"content": [{"type": "text/html", "value": "<p>:name_full has :code</p>"}],
		"personalizations": [
			{"to": [{"email": "a@example.com"}], "substitutions": {":name": "Ann", ":name_full": "Ann :code", ":code": 1}},
			{"to": [{"email": "b@example.com"}], "bcc": [{"email": "a@example.com"}], "subject": "Own",
				"from": {"email": "other@example.com"}, "headers": {"X-Kind": "own"}}]}`)
	var got []string
	for _, m := range port.Mails() {
		got = append(got, fmt.Sprint(m.Envelope, m.Subject, m.Body.Parsed.Values("X-Kind"), m.Body.Parsed.HTML))
	}
	want := []string{
		"{app@example.com [a@example.com]}For Ann[shared]<p>Ann :code has 1</p>",
		"{other@example.com [b@example.com a@example.com]}Own[own]<p>:name_full has :code</p>",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestSubstitutionsObeyMaxSize(t *testing.T) {
	port := start(t)
	long := strings.Repeat("a", 100_000)
	port.Expect(413, route, body(`, "substitutions": {"a": "`+long+`"}`, `, "content": [{"type": "text/plain", "value": "`+long+`"}]`))
	port.ExpectRefused("reader@example.com", "--max-size")
}

func TestDynamicTemplateInTheSandbox(t *testing.T) {
	port := start(t)
	port.Expect(200, route, body(`, "dynamic_template_data": {"code": "481516"}`,
		`, "template_id": "d-1", "mail_settings": {"sandbox_mode": {"enable": true}}`))
	m := port.OnlyMail()
	providertest.ExpectText(t, m.Body.Text(), "Your code is: 481516", "d-1")
	providertest.ExpectText(t, fmt.Sprint(m.Session.Warnings), "template", "would not deliver")
}

func TestEvents(t *testing.T) {
	port := start(t)
	answer := port.Expect(202, route, body(`, "custom_args": {"user": "7"}`, `, "categories": ["welcome"]`))
	for eventType, name := range map[provider.EventType]string{
		provider.Delivered: "delivered", provider.Bounced: "bounce", provider.Complained: "spamreport",
	} {
		providertest.ExpectText(t, string(port.Event(port.OnlyMail(), eventType, "").Body),
			`"event":"`+name+`"`, `"email":"reader@example.com"`, `"user":"7"`, `"category":["welcome"]`,
			`"sg_message_id":"`+answer.Header.Get("X-Message-Id")+".")
	}
}
