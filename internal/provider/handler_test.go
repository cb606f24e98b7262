package provider_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/provider/mailgun"
	"github.com/catcher-mail/catcher/internal/provider/postmark"
	"github.com/catcher-mail/catcher/internal/provider/providertest"
	"github.com/catcher-mail/catcher/internal/provider/resend"
	"github.com/catcher-mail/catcher/internal/provider/sendgrid"
	"github.com/catcher-mail/catcher/internal/provider/ses"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

const (
	reader  = "reader@example.com"
	maxSize = 100_000
)

func allProviders(settings service.Settings) []provider.Provider {
	return []provider.Provider{
		ses.New(settings), sendgrid.New(settings), postmark.New(), mailgun.New(settings), resend.New(settings),
	}
}

func start(t *testing.T) *providertest.Port {
	services := servicetest.NewWith(t, service.Options{MaxSize: maxSize})
	return providertest.Serve(t, services, allProviders(services.Settings)...)
}

// api is how one API sends a text to reader, and how it refuses.
type api struct {
	name, protocol, route string
	body                  string // with TEXT in place of the text
	login                 func(key string) string
	accepted              int

	throttled, rejected, tooLarge string // each is a status, a space and part of the answer
}

func bearer(key string) string { return "Authorization: Bearer " + key }

func signatureV4(key string) string {
	return "Authorization: AWS4-HMAC-SHA256 Credential=" + key + "/20270101/us-east-1/ses/aws4_request, Signature=00"
}

var apis = []api{
	{
		name: "SES v1", protocol: "ses", route: "POST /", login: signatureV4, accepted: 200,
		body: "Action=SendEmail&Source=app@example.com&Destination.ToAddresses.member.1=reader@example.com" +
			"&Message.Subject.Data=Hello&Message.Body.Text.Data=TEXT",
		throttled: "400 <Code>Throttling<", rejected: "400 <Code>MessageRejected<", tooLarge: "400 <Code>InvalidParameterValue<",
	},
	{
		name: "SES v2", protocol: "ses", route: "POST /v2/email/outbound-emails", login: signatureV4, accepted: 200,
		body: `{"FromEmailAddress": "app@example.com", "Destination": {"ToAddresses": ["reader@example.com"]},
			"Content": {"Simple": {"Subject": {"Data": "Hello"}, "Body": {"Text": {"Data": "TEXT"}}}}}`,
		throttled: "429 TooManyRequestsException", rejected: "400 MessageRejected", tooLarge: "400 BadRequestException",
	},
	{
		name: "SendGrid", protocol: "sendgrid", route: "POST /v3/mail/send", login: bearer, accepted: 202,
		body: `{"from": {"email": "app@example.com"}, "personalizations": [{"to": [{"email": "reader@example.com"}]}],
			"subject": "Hello", "content": [{"type": "text/plain", "value": "TEXT"}]}`,
		throttled: `429 {"errors":[`, rejected: `400 {"errors":[`, tooLarge: `413 {"errors":[`,
	},
	{
		name: "Postmark", protocol: "postmark", route: "POST /email/", accepted: 200,
		login:     func(key string) string { return "X-Postmark-Server-Token: " + key },
		body:      `{"From": "app@example.com", "To": "reader@example.com", "Subject": "Hello", "TextBody": "TEXT"}`,
		throttled: `429 "ErrorCode":429`, rejected: `422 "ErrorCode":406`, tooLarge: `413 "ErrorCode":300`,
	},
	{
		name: "Mailgun", protocol: "mailgun", route: "POST /v3/example.com/messages", accepted: 200,
		login: func(key string) string {
			return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("api:"+key))
		},
		body:      "from=app@example.com&to=reader@example.com&subject=Hello&text=TEXT",
		throttled: `429 {"message":`, rejected: `400 {"message":`, tooLarge: `413 {"message":`,
	},
	{
		name: "Resend", protocol: "resend", route: "POST //emails", login: bearer, accepted: 200,
		body:      `{"from": "app@example.com", "to": "reader@example.com", "subject": "Hello", "text": "TEXT"}`,
		throttled: "429 rate_limit_exceeded", rejected: "422 validation_error", tooLarge: `413 "statusCode":413`,
	},
}

func (a api) with(text string) string { return strings.Replace(a.body, "TEXT", text, 1) }

func (a api) expectRefusal(t *testing.T, port *providertest.Port, want, body string, headers ...string) {
	t.Helper()
	got := port.Do(a.route, body, headers...)
	status, part, _ := strings.Cut(want, " ")
	if fmt.Sprint(got.Status) != status || !strings.Contains(got.Header.Get("X-Amzn-Errortype")+got.Body, part) {
		t.Errorf("the answer is %d %s, want %s", got.Status, got.Body, want)
	}
}

func forEachAPI(t *testing.T, test func(*testing.T, *providertest.Port, api)) {
	for _, a := range apis {
		t.Run(a.name, func(t *testing.T) { test(t, start(t), a) })
	}
}

func TestSessionHasTheRequestButNoCredentials(t *testing.T) {
	forEachAPI(t, func(t *testing.T, port *providertest.Port, a api) {
		const key = "secret-key-1"
		answer := port.Expect(a.accepted, a.route+"?key="+key, a.with("Hello"), a.login(key), "X-Amz-Security-Token: "+key)
		m := port.OnlyMail()
		if m.Session.Protocol != a.protocol || m.Session.Via != "http" || len(m.Body.Parsed.Warnings) > 0 {
			t.Errorf("session = %+v, warnings = %q", m.Session, m.Body.Parsed.Warnings)
		}
		providertest.ExpectText(t, answer.Header.Get("X-Message-Id")+answer.Body, strings.Trim(m.Session.ProviderMessageID, "<>"))
		providertest.ExpectText(t, m.Session.Transcript, "POST /", reader)

		port.Do(a.route, "{", a.login(key))
		kept := fmt.Sprintf("%+v %+v %s %s %+v", m.Summary, m.Session, m.Session.ProviderData, m.Raw, port.Attempts())
		_, header, _ := strings.Cut(a.login(key), ": ")
		if strings.Contains(kept, key) || strings.Contains(kept, header) {
			t.Errorf("the key is in %s", kept)
		}
	})
}

func TestKeyMarksARun(t *testing.T) {
	forEachAPI(t, func(t *testing.T, port *providertest.Port, a api) {
		port.Expect(a.accepted, a.route, a.with("Hello"), a.login("run-nightly.7"))
		if runs := port.OnlyMail().Runs; !slices.Equal(runs, []string{"nightly.7"}) {
			t.Errorf("runs = %q", runs)
		}
	})
}

func gzipped(text string) string {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return compressed.String()
}

func TestBodiesObeyMaxSize(t *testing.T) {
	const isGzip = "Content-Encoding: gzip"
	forEachAPI(t, func(t *testing.T, port *providertest.Port, a api) {
		over := a.with(strings.Repeat("x", maxSize))
		a.expectRefusal(t, port, a.tooLarge, over)
		a.expectRefusal(t, port, a.tooLarge, gzipped(over), isGzip)
		port.ExpectRefused(reader, "--max-size")

		farOver := a.with(strings.Repeat("x", 3<<20))
		a.expectRefusal(t, port, a.tooLarge, farOver)
		a.expectRefusal(t, port, a.tooLarge, gzipped(farOver), isGzip)

		port.Expect(a.accepted, a.route, gzipped(a.with("Compressed")), isGzip)
		providertest.ExpectText(t, port.OnlyMail().Body.Text(), "Compressed")
	})
}

func TestBrokenBodiesAreRefused(t *testing.T) {
	forEachAPI(t, func(t *testing.T, port *providertest.Port, a api) {
		whole := a.with("Hello")
		for _, body := range []string{"", "null", "[]", "{}", "7", "%zz", "\xff\x00", whole[:len(whole)/2]} {
			if got := port.Do(a.route, body); got.Status/100 != 4 {
				t.Errorf("%q: %d %s", body, got.Status, got.Body)
			}
		}
		if got := port.Do(a.route, whole, "Content-Encoding: gzip"); got.Status/100 != 4 {
			t.Errorf("a body that is not gzip: %d %s", got.Status, got.Body)
		}
		if len(port.Mails()) > 0 {
			t.Error("a mail was stored")
		}
	})
}

func TestWebPagesAreRefused(t *testing.T) {
	forEachAPI(t, func(t *testing.T, port *providertest.Port, a api) {
		for _, origin := range []string{"https://example.com", port.URL, "null"} {
			port.Expect(403, a.route, a.with("Hello"), "Origin: "+origin)
		}
		if len(port.Mails())+len(port.Attempts()) > 0 {
			t.Error("a web page left a mail or an attempt")
		}
	})
}

func TestUnknownRouteNamesTheServedOnes(t *testing.T) {
	port := start(t)
	for _, route := range []string{"GET /", "GET /emails/1", "GET /v1/messages", "POST /v3/marketing/contacts", "GET /email"} {
		providertest.ExpectText(t, port.Expect(404, route, "").Body, route, "POST /v3/mail/send", "POST /emails/batch")
	}
}

func TestDeeplyNestedJSONIsRefused(t *testing.T) {
	var into struct{}
	deep := `{"unknown":` + strings.Repeat("[", 20_000_000)
	if refusal := provider.DecodeJSON([]byte(deep), &into); refusal == nil || refusal.Cause != provider.Malformed {
		t.Errorf("refusal = %v", refusal)
	}
}
