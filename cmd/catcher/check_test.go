package main

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-msgauth/dkim"

	"github.com/catcher-mail/catcher/internal/shell"
)

const checkedHeader = "From: shop@example.com\r\nDate: Sat, 2 Jan 2027 10:00:00 +0000\r\nMessage-ID: <1@example.com>\r\nSubject: News\r\n"

func htmlMail(html string) string {
	return checkedHeader + "Content-Type: text/html\r\n\r\n" + html + "\r\n"
}

// checksOf sends a mail and returns the path of its checks.
func (c *catcher) checksOf(mail string) string {
	c.send(mail, "reader@example.com")
	return fmt.Sprintf("/v1/messages/%s/checks",
		c.must(200, "GET /v1/messages", nil)["messages"].([]any)[0].(object)["id"])
}

func TestOnlyTheLinkCheckOpensLinks(t *testing.T) {
	var requests atomic.Int32
	app := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer app.Close()
	mail := htmlMail(
		fmt.Sprintf(`<link rel="stylesheet" href="%[1]s/a.css"><p>Hi {{name}}</p><img alt="" src="%[1]s/a.png">`+
			`<p style="border-radius:2px"><a href="%[1]s/verify?token=Zx81kQp2Lm9Rt4Vw">Verify your address</a>`,
			app.URL),
	)

	c := start(t)
	path := c.checksOf(mail)
	for route, flag := range map[string]string{"/links": "--check-links", "/spam": "--spamassassin"} {
		if refused := c.must(409, "POST "+path+route, nil); !strings.Contains(refused["detail"].(string), flag) {
			t.Errorf("%s: %v", route, refused)
		}
	}

	c = start(t, "--check-links", "app.example.com, "+app.URL+"/", "--rspamd", app.URL)
	path = c.checksOf(mail)
	got := c.call("GET "+path, nil)
	if !strings.Contains(got.text, `{"rule":"unrendered_template","severity":"error","where":"HTML line 1"`) ||
		!strings.Contains(got.text, `"border-radius"`) ||
		requests.Load() != 0 {
		t.Errorf("after %d requests: %s", requests.Load(), got.text)
	}
	if report := c.must(200, "POST "+path+"/links", nil); report["skipped"] != 1.0 || requests.Load() != 1 {
		t.Errorf("after %d requests: %v", requests.Load(), report)
	}
	report := c.must(200, "POST "+path+"/links", object{"openActionLink": true})
	if report["skipped"] != 0.0 || requests.Load() != 3 {
		t.Errorf("after %d requests: %v", requests.Load(), report)
	}
	if refused := c.must(502, "POST "+path+"/spam", nil); refused["error"] != "spam_server_failed" {
		t.Errorf("from a server that is no Rspamd: %v", refused)
	}
	c.must(404, "GET /v1/messages/none/checks", nil)
}

func checkOffline(t *testing.T, mail string, flags ...string) shellResult {
	file := filepath.Join(t.TempDir(), "mail.eml")
	if err := os.WriteFile(file, []byte(mail), 0o600); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	exit := run(&shell.Console{Ctx: t.Context(), Stdout: &stdout, Stderr: &stderr},
		append([]string{"check", file}, flags...))
	return shellResult{exit, stdout.String(), stderr.String()}
}

func TestCheckFiles(t *testing.T) {
	broken := htmlMail("<p>News\r\n<p>Hi {{name}}\x1b[2J")
	for _, tt := range []struct {
		mail, flags string
		exit        int
		output      string
	}{
		{checkedHeader + "\r\nHello", "--fail-on=info", 0, "1 mail checked: 0 errors, 0 warnings"},
		{broken, "", 1, `mail.eml: HTML line 2: error: "{{name}}" was not rendered`},
		{broken, "--json", 1, `"where": "HTML line 2"`},
		{broken, "--fail-on=never", 0, "1 error, 1 warning"},
		{broken, "--ignore=unrendered_template", 0, "[no_text_part]"},
		{broken, "--ignore=unrendered_template --fail-on=warning", 1, "0 errors, 1 warning"},
		{broken, "--ignore=unrendered_template,no_text_part --fail-on=warning", 0, "0 warnings"},
		{broken, "--ignore=template", 2, "unrendered_template"},
		{broken, "--to=reader@example.com", 2, "not both"},
		{broken, "absent.eml", 2, "absent.eml"},
		{"<html>Hello</html>", "", 2, "is not a mail"},
		{"", "", 2, "is not a mail"},
	} {
		got := checkOffline(t, tt.mail, strings.Fields(tt.flags)...)
		if output := got.stdout + got.stderr; got.exit != tt.exit || !strings.Contains(output, tt.output) ||
			strings.Contains(output, "\x1b") {
			t.Errorf("%q: got %+v, want %d and %q", tt.flags, got, tt.exit, tt.output)
		}
	}
}

func TestASignatureHoldsOverSMTPAndInAnEditedFile(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	flag := "--dkim-key=mail._domainkey.example.com=v=DKIM1; k=ed25519; p=" + base64.StdEncoding.EncodeToString(
		key.Public().(ed25519.PublicKey),
	)
	var signed strings.Builder
	err := dkim.Sign(&signed, strings.NewReader(checkedHeader+"\r\nHello\r\n.dot\r\n"),
		&dkim.SignOptions{Domain: "example.com", Selector: "mail", Signer: key})
	if err != nil {
		t.Fatal(err)
	}
	c := start(t, flag)
	for _, output := range []string{
		c.call("GET "+c.checksOf(signed.String()), nil).text,
		checkOffline(t, "\ufeff"+strings.ReplaceAll(signed.String(), "\r\n", "\n"), flag).stdout,
	} {
		if !strings.Contains(output, "is valid") || strings.Contains(output, "bad_format") {
			t.Error(output)
		}
	}
}

func TestCheckAFiltersMail(t *testing.T) {
	c := start(t)
	cursor := c.must(200, "GET /v1/cursor", nil)["cursor"].(string)
	c.send(htmlMail("Hi undefined"), "buyer@example.com")
	for range 201 {
		c.must(201, "POST /v1/messages?to=reader@example.com", checkedHeader+"\r\nHello")
	}
	for _, tt := range []struct {
		flags  string
		exit   int
		output string
	}{
		{"--to=reader@example.com", 0, "201 mails checked"},
		{"--to=buyer@example.com", 1, `"News": HTML line 1: error:`},
		{"", 1, "202 mails checked: 1 error"},
		{"--after=" + cursor, 1, "202 mails checked: 1 error"},
		{"--to=nobody@example.com --fail-on=never", 1, "no mail matches"},
	} {
		if got := c.shell(
			"",
			append([]string{"check"}, strings.Fields(tt.flags)...)...); got.exit != tt.exit ||
			!strings.Contains(got.stdout+got.stderr, tt.output) {
			t.Errorf("%q: got %+v, want %d and %q", tt.flags, got, tt.exit, tt.output)
		}
	}
}

func TestHostFlags(t *testing.T) {
	for text, want := range map[string]string{
		"spamd": "spamd:783", " localhost:1783 ": "localhost:1783", "http://rspamd:11333/": "rspamd:11333",
		"::1": "[::1]:783",
		"":    "", "783": "", "*.example.com": "", "example.com/path": "", "user@example.com": "", "example.com:99999": "",
		"a b": "",
	} {
		var h host
		err := h.UnmarshalText([]byte(text))
		if (err != nil) != (want == "") || err == nil && h.withDefaultPort("783") != want {
			t.Errorf("%q gave %+v, %v; want %q", text, h, err, want)
		}
	}
}
