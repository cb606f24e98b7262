package provider_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/provider/providertest"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

// sendToApp stores a Resend mail, and returns the events for an app at appURL.
func sendToApp(t *testing.T, appURL string) (*providertest.Port, *provider.Events) {
	port := start(t)
	port.Expect(200, "POST /emails", `{"from": "app@example.com", "to": "reader@example.com", "subject": "Hi", "text": "Hi"}`)
	target, err := url.Parse(appURL)
	if err != nil {
		t.Fatal(err)
	}
	services := port.Services
	urls := map[string]*url.URL{"resend": target}
	return port, provider.NewEvents(services.Mail, allProviders(services.Settings), urls, services.Log)
}

func TestEventsThatCannotBeSentSayWhy(t *testing.T) {
	stopped := httptest.NewServer(http.NotFoundHandler())
	port, events := sendToApp(t, stopped.URL+"/secret-path")
	port.Expect(200, "POST /email", `{"From": "app@example.com", "To": "reader@example.com", "TextBody": "Hi"}`)
	byResend, byPostmark := port.Mails()[0].ID, port.Mails()[1].ID
	bySMTP := servicetest.Deliver(t, port.Services, "Subject: Hi\n\n", reader).ID
	stopped.Close()

	for _, tt := range []struct{ id, recipient, want string }{
		{"nothing", "", "unknown_message"},
		{bySMTP, "", "not_from_provider"},
		{byPostmark, "", "no_events_url"},
		{byResend, "buyer@example.com", "unknown_recipient"},
		{byResend, "Ann <READER@example.com>", "event_not_delivered"},
	} {
		_, err := events.Send(t.Context(), tt.id, provider.Bounced, tt.recipient)
		if err == nil || problem.From(err).Name != tt.want || strings.Contains(err.Error(), "secret-path") {
			t.Errorf("error = %v, want %s", err, tt.want)
		}
	}
}

func TestEventUsesTheLoginAndFollowsNoRedirect(t *testing.T) {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "secret" || r.URL.Path != "/hook" {
			t.Errorf("a request for %s with the password %q", r.URL, password)
		}
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}))
	defer app.Close()
	port, events := sendToApp(t, strings.Replace(app.URL, "//", "//hook:secret@", 1)+"/hook")
	status, err := events.Send(t.Context(), port.OnlyMail().ID, provider.Delivered, "")
	if status != http.StatusTemporaryRedirect || err != nil {
		t.Errorf("status = %d, %v", status, err)
	}
}
