package client

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

const invoiceMail = `From: shop@example.com
Subject: Hi {{name}}
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html

<p>Your code is 481516.</p>
<a href="https://example.com/accept?token=d41c7e0b">Accept</a> <a href="https://example.com/no">Decline</a>
--b
Content-Type: application/pdf; name=invoice.pdf
Content-Transfer-Encoding: base64

AP8NCg==
--b--
`

func TestWholeMailBehindABasePath(t *testing.T) {
	services, ctx := servicetest.New(t), t.Context()
	server := httptest.NewServer(http.StripPrefix("/mail", api.New(services, api.Options{BasePath: "/mail"})))
	t.Cleanup(server.Close)
	in := must(must(New(Options{URL: server.URL + "/mail"})).Inbox(ctx, InboxOptions{}))
	servicetest.Deliver(t, services, invoiceMail, in.Address)

	mail := must(in.Message(ctx, ClaimOptions{Link: &LinkSpec{Text: "Decline"}}))
	if mail.Subject != "Hi {{name}}" || mail.From.Address != "shop@example.com" || mail.Receipt.MessageID != mail.ID {
		t.Errorf("mail = %+v", mail.Message)
	}
	if mail.Code != "481516" || mail.Link != "https://example.com/no" {
		t.Errorf("code %q and link %q, want the link that was asked for", mail.Code, mail.Link)
	}
	if got := must(mail.Attachments[0].Bytes(ctx)); !bytes.Equal(got, []byte{0, 255, '\r', '\n'}) {
		t.Errorf("attachment = %q", got)
	}
	if got := string(must(mail.Raw(ctx))); got != strings.ReplaceAll(invoiceMail, "\n", "\r\n") {
		t.Errorf("source = %q", got)
	}
	if got := must(mail.Checks(ctx)).Findings[0].Rule; got != "unrendered_template" {
		t.Errorf("first finding = %q", got)
	}
	if _, err := in.Message(ctx, ClaimOptions{Wait: NoWait}); as[*HandoffError](t, err).Verdict != AlreadyClaimed {
		t.Error(err)
	}

	deletion := httptest.NewRequest(http.MethodDelete, "/mail/v1/messages/"+mail.ID, nil)
	server.Config.Handler.ServeHTTP(httptest.NewRecorder(), deletion)
	if _, err := mail.Raw(ctx); as[*RefusedError](t, err).Status != http.StatusNotFound {
		t.Errorf("the source of a deleted mail: %v", err)
	}
}

func TestFault(t *testing.T) {
	s, ctx := start(t, nil), t.Context()
	type rule struct {
		ID, Inbox             string
		Reply, Times, DelayMs int
	}
	active := func() []rule {
		var list struct{ Faults []rule }
		if err := s.Get(ctx, "/v1/faults", &list); err != nil {
			t.Fatal(err)
		}
		return list.Faults
	}
	fault := must(s.in.Fault(ctx, FaultOptions{Reply: 451, Times: 2, Delay: time.Second}))
	want := rule{ID: fault.ID, Inbox: s.in.ID, Reply: 451, Times: 2, DelayMs: 1000}
	if got := active(); len(got) != 1 || got[0] != want {
		t.Errorf("faults = %+v, want %+v", got, want)
	}
	if err := s.RemoveFault(ctx, fault.ID); err != nil || len(active()) > 0 {
		t.Errorf("after RemoveFault: %v, %+v", err, active())
	}
}
