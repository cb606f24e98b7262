package main

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
)

func resendEmail(to string) object {
	return object{"from": "app@example.com", "to": to, "subject": "Sign in", "text": "Your code is 481516."}
}

// providerPort returns a client for the plain provider port.
func (c *catcher) providerPort() *catcher {
	return &catcher{t: c.t, url: "http://" + c.bound("providers").local()}
}

// startWebhookApp answers 204, and passes on each body.
func startWebhookApp(t *testing.T) (url string, bodies <-chan string) {
	received := make(chan string, 10)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		received <- string(body)
		w.WriteHeader(http.StatusNoContent)
	}))
	t.Cleanup(app.Close)
	return app.URL, received
}

func TestProviderMailIsClaimedAndHasEvents(t *testing.T) {
	appURL, bodies := startWebhookApp(t)
	c := start(t, "--providers=127.0.0.1:0", "--provider-events=resend="+appURL)
	inbox := c.must(201, "POST /v1/inboxes", object{})
	sent := c.providerPort().must(200, "POST /emails", resendEmail(inbox["address"].(string)))

	receipt := c.must(201, "POST /v1/claims", object{"inbox": inbox["id"], "waitMs": 0})
	if receipt["code"] != "481516" {
		t.Errorf("code = %v", receipt["code"])
	}
	path := "/v1/messages/" + receipt["messageId"].(string)
	session := c.must(200, "GET "+path, nil)["session"].(object)
	if session["protocol"] != "resend" || session["providerMessageId"] != sent["id"] {
		t.Errorf("session = %v, want resend and the ID %v", session, sent["id"])
	}

	if got := c.must(200, "POST "+path+"/events", object{"type": "bounced"}); got["status"] != 204.0 {
		t.Errorf("the answer is %v, want the app's status", got)
	}
	if body := <-bodies; !strings.Contains(body, "email.bounced") || !strings.Contains(body, sent["id"].(string)) {
		t.Errorf("the app got %s", body)
	}
	c.must(422, "POST "+path+"/events", object{"type": "opened"})
}

func TestProviderRefusalIsTheVerdict(t *testing.T) {
	c := start(t, "--providers=127.0.0.1:0")
	inbox := c.must(201, "POST /v1/inboxes", object{})
	email := resendEmail(inbox["address"].(string))
	delete(email, "subject")
	c.providerPort().must(422, "POST /emails", email)

	receipt := c.call("POST /v1/claims", object{"inbox": inbox["id"], "waitMs": 0}).json()
	if receipt["verdict"] != "smtp_rejected" || !strings.Contains(receipt["explanation"].(string), "Missing `subject`") {
		t.Errorf("receipt = %v", receipt)
	}
}

func TestSimulatorAddressSendsItsEvent(t *testing.T) {
	appURL, bodies := startWebhookApp(t)
	c := start(t, "--providers=127.0.0.1:0", "--provider-events=resend="+appURL)
	c.send("Subject: Not through Resend\r\n\r\n", "bounced@resend.dev")
	c.providerPort().must(200, "POST /emails", resendEmail("someone@resend.dev"))
	c.providerPort().must(200, "POST /emails", resendEmail("Complained+signup@resend.dev"))

	// Events are sent in order, so the first shows that the other two mails caused none.
	if body := <-bodies; !strings.Contains(body, "email.complained") {
		t.Errorf("the app got %s", body)
	}
}

func TestProviderListOutlastsARestart(t *testing.T) {
	db := "--db=" + filepath.Join(t.TempDir(), "mail.db")
	first := start(t, db, "--providers=127.0.0.1:0", "--provider-events=postmark=http://hook:secret@127.0.0.1:3000/mail")
	before := first.must(200, "GET /v1/providers", nil)["providers"].([]any)
	postmark := object{
		"name":            "postmark",
		"url":             first.providerPort().url,
		"eventsUrl":       "http://hook:xxxxx@127.0.0.1:3000/mail",
		"verificationKey": nil,
	}
	if len(before) != 5 || !reflect.DeepEqual(before[2], postmark) {
		t.Fatalf("providers = %v", before)
	}
	first.stop()

	for i, listed := range start(t, db).must(200, "GET /v1/providers", nil)["providers"].([]any) {
		after := listed.(object)
		if after["verificationKey"] != before[i].(object)["verificationKey"] || after["url"] != nil {
			t.Errorf("after a restart without the port: %v, before: %v", after, before[i])
		}
	}
}

func TestProviderTLSPortServesAFixedHost(t *testing.T) {
	c := start(t, "--providers-tls=127.0.0.1:0", "--tls-hosts=api.resend.com", "--auth=reader:secret")
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(c.call("GET /v1/certificate", nil, "Authorization", "Basic cmVhZGVyOnNlY3JldA==").text))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: "api.resend.com"}}
	defer transport.CloseIdleConnections()

	body := `{"from": "app@example.com", "to": "reader@example.com", "subject": "Hello", "text": "Hello"}`
	request, err := http.NewRequest("POST", "https://"+c.bound("providers-tls").local()+"/emails", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Host = "api.resend.com"
	answer, err := transport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	if answer.StatusCode != 200 {
		t.Errorf("status = %d", answer.StatusCode)
	}
}

func TestBadProviderEventsAreRefused(t *testing.T) {
	for _, text := range []string{"resend", "http://127.0.0.1/hook", "resend=127.0.0.1:3000", "resend=ftp://127.0.0.1"} {
		var value eventsURL
		if err := value.UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
	services := start(t).services
	for want, values := range map[string][]eventsURL{
		`"brevo" is not one of ses, sendgrid`: {{provider: "brevo"}},
		"two URLs for ses":                    {{provider: "ses", url: &url.URL{}}, {provider: "ses"}},
	} {
		if _, err := newProviderSet(services, values); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
}

func TestDelayedProviderMailStaysWithItsLease(t *testing.T) {
	const address = "admin@example.com"
	c := start(t, "--providers=127.0.0.1:0")
	first := c.must(201, "POST /v1/inboxes", object{"address": address, "quietMs": 0})
	c.must(201, "POST /v1/faults", object{"to": address, "delayMs": 300})
	feed, err := c.services.Mail.Follow(match.Where(), mail.FeedOptions{Changes: true})
	if err != nil {
		t.Fatal(err)
	}
	defer feed.Close()
	var sending sync.WaitGroup
	sending.Go(func() { c.providerPort().call("POST /emails", resendEmail(address)) })
	if _, err := feed.Next(t.Context()); err != nil { // the fault has begun its delay
		t.Fatal(err)
	}

	c.call("DELETE /v1/inboxes/"+first["id"].(string), nil)
	second := c.must(201, "POST /v1/inboxes", object{"address": address})
	sending.Wait()
	if receipt := c.call("POST /v1/claims", object{"inbox": second["id"], "waitMs": 0}).json(); receipt["verdict"] == "claimed" {
		t.Errorf("the next holder got the mail: %v", receipt)
	}
	if stored := c.subjects(""); len(stored) != 1 {
		t.Errorf("stored %q", stored)
	}
}

func TestMissingMailNamesTheProviderPort(t *testing.T) {
	c := start(t, "--providers=127.0.0.1:0")
	inbox := c.must(201, "POST /v1/inboxes", object{})
	receipt := c.must(424, "POST /v1/claims", object{"inbox": inbox["id"], "waitMs": 0})
	_, port, _ := net.SplitHostPort(string(c.bound("providers")))
	if explanation := receipt["explanation"].(string); !strings.Contains(explanation, "base URL must have port "+port) {
		t.Errorf("the explanation does not name port %s: %s", port, explanation)
	}
}
