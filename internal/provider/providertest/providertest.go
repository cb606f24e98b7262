// Package providertest runs a provider on real services for a test.
package providertest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/apitest"
	"github.com/catcher-mail/catcher/internal/body"
	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/service"
)

// Port is a running provider port. Its methods fail the test on any error.
type Port struct {
	*apitest.Server
	Services  *service.Set
	providers []provider.Provider
	t         testing.TB
}

// Serve runs the providers until the test ends.
func Serve(t testing.TB, services *service.Set, providers ...provider.Provider) *Port {
	handler := provider.NewHandler(services.Mail, services.Faults, providers, services.Log)
	return &Port{Server: apitest.Serve(t, handler), Services: services, providers: providers, t: t}
}

// Stored is all that is kept of a mail.
type Stored struct {
	*message.Summary
	Session message.Session
	Body    *body.Body
	Raw     string
}

// Mails returns the stored mails, oldest first.
func (p *Port) Mails() []Stored {
	p.t.Helper()
	listed, err := p.Services.Mail.List(p.t.Context(), match.Where(), mail.ListOptions{Limit: 100})
	p.check(err)
	var mails []Stored
	for _, summary := range slices.Backward(listed.Messages) {
		session, err := p.Services.Mail.Session(summary)
		p.check(err)
		raw, err := p.Services.Mail.Raw(summary)
		p.check(err)
		mails = append(mails, Stored{Summary: summary, Session: session, Body: body.Parse(raw), Raw: string(raw)})
	}
	return mails
}

// OnlyMail returns the one stored mail.
func (p *Port) OnlyMail() Stored {
	p.t.Helper()
	mails := p.Mails()
	if len(mails) != 1 {
		p.t.Fatalf("%d mails are stored, want 1", len(mails))
	}
	return mails[0]
}

// Attempts returns the recorded refusals, newest first.
func (p *Port) Attempts() []message.Attempt {
	p.t.Helper()
	attempts, err := p.Services.Mail.Attempts(100)
	p.check(err)
	return attempts
}

// ExpectRefused fails the test unless no mail is stored, and the newest attempt is for the recipient and has the text.
func (p *Port) ExpectRefused(recipient, text string) {
	p.t.Helper()
	if mails := p.Mails(); len(mails) > 0 {
		p.t.Errorf("a mail was stored:\n%s", mails[0].Raw)
	}
	attempts := p.Attempts()
	if len(attempts) == 0 || !attempts[0].Envelope.IsFor(recipient) || !strings.Contains(attempts[0].Reason, text) {
		p.t.Errorf("attempts = %+v, want one for %s with %q", attempts, recipient, text)
	}
}

// AddFault adds a rule, written as the JSON that the API takes.
func (p *Port) AddFault(rule string) {
	p.t.Helper()
	var request fault.Request
	p.check(json.Unmarshal([]byte(rule), &request))
	_, err := p.Services.Faults.Add(request)
	p.check(err)
}

// Event sends a delivery event about a mail to an app, and returns the request that the app got.
func (p *Port) Event(m Stored, eventType provider.EventType, recipient string) provider.Webhook {
	p.t.Helper()
	received := make(chan provider.Webhook, 1)
	app := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		content, _ := io.ReadAll(r.Body)
		received <- provider.Webhook{Header: r.Header, Body: content}
	}))
	defer app.Close()
	target, err := url.Parse(app.URL)
	p.check(err)
	events := provider.NewEvents(p.Services.Mail, p.providers, map[string]*url.URL{m.Session.Protocol: target}, p.Services.Log)
	_, err = events.Send(p.t.Context(), m.ID, eventType, recipient)
	p.check(err)
	return <-received
}

// ExpectText fails the test unless text has all the parts.
func ExpectText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s is not in:\n%s", part, text)
		}
	}
}

func (p *Port) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}
