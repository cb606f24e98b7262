package mailhog_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/apitest"
	"github.com/catcher-mail/catcher/internal/compat/compattest"
	"github.com/catcher-mail/catcher/internal/compat/mailhog"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

// start serves MailHog's API on a new database, with the JSON API to deliver mail through.
func start(t *testing.T) *apitest.Server {
	services := servicetest.New(t)
	mux := http.NewServeMux()
	mailhog.Register(mux, services, mailhog.Options{})
	mux.Handle("/v1/", api.New(services, api.Options{}))
	return apitest.Serve(t, mux)
}

func TestRoutesThatChangeNothing(t *testing.T) {
	s := start(t)
	id := s.Deliver(compattest.MultipartMail, "reader@example.com", "audit@example.com")
	tests := []struct {
		route, body string
		status      int
		says        string
	}{
		{"DELETE /api/v1/messages/other", "", 404, "unknown_message"},
		{"GET /api/v2/search?kind=cc&query=a", "", 400, "kind"},
		{"GET /api/v2/search?kind=to", "", 400, "query"},
		{"GET /api/v2/search?kind=to&query=AUDIT", "", 200, `"total":1`},
		{"GET /api/v2/search?kind=from&query=app@", "", 200, `"total":1`},
		{"GET /api/v2/search?kind=containing&query=T0KEN", "", 200, `"total":1`},
		{"GET /api/v2/search?kind=containing&query=audit", "", 200, `"total":0`},
		{"GET /api/v1/messages/ID", "", 200, `"SUBJECT":["=?utf-8?q?Caf=C3=A9?= order"]`},
		{"GET /api/v1/messages/ID", "", 200, `"MIME":{"Parts":[{"Headers":{},"Body":"Plain"`},
		{"GET /api/v1/messages/ID/download", "", 200, strings.ReplaceAll(compattest.MultipartMail, "\n", "\r\n")},
		{"GET /api/v1/messages/ID/mime/part/1/download", "", 200, "seven"},
		{"GET /api/v1/messages/ID/mime/part/2/download", "", 404, "unknown_part"},
	}
	for _, tt := range tests {
		compattest.ExpectNoChange(t, s, id, tt.route, tt.body, tt.status, tt.says)
	}
}

type item struct {
	ID      string
	From    struct{ Mailbox, Domain string }
	To      []struct{ Mailbox, Domain string }
	Content struct {
		Headers map[string][]string
		Body    string
	}
	Raw struct{ Data string }
}

func TestItemIsNotDecoded(t *testing.T) {
	s := start(t)
	id := s.Deliver("Subject: Hi\nContent-Transfer-Encoding: quoted-printable\n\nCaf=C3=A9\n", "reader@example.org")
	got := apitest.JSON[item](s, 200, "GET /api/v1/messages/"+id, "")
	if got.From.Mailbox != "app" || len(got.To) != 1 || got.To[0].Domain != "example.org" {
		t.Errorf("from %+v to %+v", got.From, got.To)
	}
	if got.Content.Body != "Caf=C3=A9" || !strings.HasSuffix(got.Raw.Data, "\r\n\r\nCaf=C3=A9") {
		t.Errorf("body %q, data %q", got.Content.Body, got.Raw.Data)
	}
	if path := got.Content.Headers["Return-Path"]; !slices.Equal(path, []string{"<app@example.com>"}) {
		t.Errorf("Return-Path = %v", path)
	}
}

func TestPaging(t *testing.T) {
	type page struct {
		Total, Count int
		Items        []item
	}
	s := start(t)
	var newestFirst []string
	for range 260 {
		newestFirst = slices.Insert(newestFirst, 0, s.Deliver("Subject: Hi\n\n", "reader@example.com"))
	}
	tests := []struct {
		query        string
		start, count int
	}{{"", 0, 50}, {"limit=0", 0, 50}, {"limit=1000", 0, 250}, {"start=255&limit=10", 255, 5}}
	for _, tt := range tests {
		got := apitest.JSON[page](s, 200, "GET /api/v2/messages?"+tt.query, "")
		if got.Total != 260 || got.Count != tt.count || got.Items[0].ID != newestFirst[tt.start] {
			t.Errorf("?%s: %d of %d, starting at %s", tt.query, got.Count, got.Total, got.Items[0].ID)
		}
	}
}

func TestDeleteOne(t *testing.T) {
	s := start(t)
	deleted := s.Deliver(compattest.MultipartMail)
	kept := s.Deliver(compattest.MultipartMail)
	s.Expect(200, "DELETE /api/v1/messages/"+deleted, "")
	s.Expect(404, "GET /api/v1/messages/"+deleted, "")
	s.Expect(200, "GET /api/v1/messages/"+kept, "")
}

func TestSocketSendsNewMail(t *testing.T) {
	s := start(t)
	s.Deliver(compattest.MultipartMail)
	conn := s.Dial("/api/v2/websocket")
	id := s.Deliver(compattest.MultipartMail)
	var got item
	if err := conn.ReadJSON(&got); err != nil || got.ID != id {
		t.Errorf("first frame is for %q, want %s; error: %v", got.ID, id, err)
	}
}
