package mailgun_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/provider/mailgun"
	"github.com/catcher-mail/catcher/internal/provider/providertest"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

const (
	route = "POST /v3/example.com/messages"
	valid = "from=app@example.com&to=reader@example.com&text=Hello"
)

func start(t *testing.T) *providertest.Port {
	services := servicetest.New(t)
	return providertest.Serve(t, services, mailgun.New(services.Settings))
}

func TestRefusals(t *testing.T) {
	for body, text := range map[string]string{
		"to=reader@example.com&text=Hello":                      "from parameter is missing",
		"from=app@example.com&cc=reader@example.com&text=Hello": "to parameter is missing",
		"from=app@example.com&to=reader@example.com":            "Need at least one of",
		valid + "&bcc=nobody":                                   "bcc parameter is not a valid address",
		valid + "&recipient-variables={":                        "not a valid JSON",
		valid + strings.Repeat("&to=a@example.com", 1000):       "Too many recipients",
	} {
		port := start(t)
		providertest.ExpectText(t, port.Expect(400, route, body).Body, text)
		port.ExpectRefused("reader@example.com", text)
	}
}

func TestRecipientVariablesSplitTheMail(t *testing.T) {
	form := url.Values{
		"from": {"app@example.com"}, "to[0]": {"Ann <a@example.com>"}, "to[1]": {"b@example.com"},
		"subject": {"For %recipient_email%"}, "text": {"Code %recipient.code%"}, "h:X-Code": {"%recipient.code%"},
	}
	describe := func() (got []string) {
		port := start(t)
		port.Expect(200, route, form.Encode())
		for _, m := range port.Mails() {
			got = append(got, fmt.Sprint(m.Envelope.To, m.Subject, m.Body.Parsed.Values("X-Code"), m.Body.Text()))
		}
		return got
	}
	if got := describe(); len(got) != 1 {
		t.Errorf("without variables: %q", got)
	}
	form.Set("recipient-variables", `{"A@example.com": {"code": 1000000}, "b@example.com": {"code": "02"}}`)
	want := []string{"[a@example.com]For a@example.com[1000000]Code 1000000", "[b@example.com]For b@example.com[02]Code 02"}
	if got := describe(); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestMIMEIsStoredAsSent(t *testing.T) {
	const raw = "From: app@example.com\nTo: shown@example.com\nMessage-ID: <own@example.com>\n\nbare\n.\n\xe9"
	part := "--b\r\nContent-Disposition: form-data; name=%s\r\n\r\n%s\r\n"
	for _, field := range []string{"message", "message; filename=mail.eml"} {
		port := start(t)
		body := fmt.Sprintf(part, "to", "reader@example.com") + fmt.Sprintf(part, field, raw) + "--b--\r\n"
		port.Expect(400, route+".mime", body[:len(body)-12], "Content-Type: multipart/form-data; boundary=b")
		port.Expect(200, route+".mime", body, "Content-Type: multipart/form-data; boundary=b")
		m := port.OnlyMail()
		if m.Raw != raw || fmt.Sprint(m.Envelope) != "{app@example.com [reader@example.com]}" ||
			m.Session.ProviderMessageID != "<own@example.com>" {
			t.Errorf("%s: stored %q for %v as %s", field, m.Raw, m.Envelope, m.Session.ProviderMessageID)
		}
	}
}

func TestTemplateAndEvents(t *testing.T) {
	port := start(t)
	port.Expect(200, route, valid+`&template=welcome&t:variables={"code":"481516"}&v:user=7&o:tag=signup&h:Reply-To=help@example.com`)
	m := port.OnlyMail()
	providertest.ExpectText(t, m.Raw, "Your code is: 481516", "user: 7", "Reply-To: <help@example.com>")
	for eventType, want := range map[provider.EventType]string{
		provider.Delivered: `"event":"delivered"`, provider.Bounced: `"severity":"permanent"`, provider.Complained: `"event":"complained"`,
	} {
		providertest.ExpectText(t, string(port.Event(m, eventType, "").Body),
			want, `"user-variables":{"user":"7"}`, `"tags":["signup"]`, `"message-id":"`+m.MessageID+`"`)
	}
}
