package mailpit_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/apitest"
	"github.com/catcher-mail/catcher/internal/compat/compattest"
	"github.com/catcher-mail/catcher/internal/compat/mailpit"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

// start serves Mailpit's API on a new database, with the JSON API to deliver mail through.
func start(t *testing.T) *apitest.Server {
	services := servicetest.New(t)
	mux := http.NewServeMux()
	mailpit.Register(mux, services, mailpit.Options{})
	mux.Handle("/v1/", api.New(services, api.Options{}))
	// No real route records a refused SMTP attempt.
	mux.HandleFunc("POST /test/attempt", func(_ http.ResponseWriter, r *http.Request) {
		attempt := message.Attempt{Code: 552, Reason: "552 too large", Session: message.Session{Remote: "192.0.2.1:4000"}}
		if err := services.Mail.RecordAttempt(attempt); err != nil {
			t.Error(err)
		}
	})
	return apitest.Serve(t, mux)
}

type entry struct {
	ID, MessageID, Created string
	Read                   bool
	Tags                   []string
}

type page struct {
	Matches  int `json:"messages_count"`
	Tags     []string
	Messages []entry
}

func search(s *apitest.Server, query string) page {
	return apitest.JSON[page](s, 200, "GET /api/v1/search?limit=5&query="+url.QueryEscape(query), "")
}

func TestRoutesThatChangeNothing(t *testing.T) {
	s := start(t)
	id := s.Deliver(compattest.MultipartMail, "reader@example.com", "audit@example.com")
	tests := []struct {
		route, body string
		status      int
		says        string
	}{
		{"DELETE /api/v1/messages", `{"IDs": ["`, 400, "nothing was changed"},
		{"DELETE /api/v1/messages", `{"IDs": "ID"}`, 400, "IDs"},
		{"DELETE /api/v1/messages", `{"id": ["ID"]}`, 400, `"id"`},
		{"DELETE /api/v1/messages", `["ID"]`, 400, "array"},
		{"DELETE /api/v1/messages", `{} {"IDs": ["ID"]}`, 400, "more text"},
		{"DELETE /api/v1/messages", `IDs=ID`, 400, "not the JSON"},
		{"DELETE /api/v1/messages", `{"ids": [null, "other"]}`, 200, ""},
		{"DELETE /api/v1/search", "", 400, "empty"},
		{"DELETE /api/v1/search?query=to:+%22%22", "", 400, "empty"},
		{"DELETE /api/v1/search?query=before:soon", "", 400, "not a date"},
		{"PUT /api/v1/messages", `{"Read": "true"}`, 400, "Read"},
		{"PUT /api/v1/tags/absent", `{"Name": " "}`, 400, "Name"},
		{"GET /api/v1/search?query=after:2025-01-31&tz=Nowhere", "", 400, "time zone"},
		{"GET /api/v1/messages?limit=x&start=-1&other=1", "", 200, `"count":1`},
		{"GET /api/v1/messages?start=9", "", 200, `"messages_count":1,"messages_unread":1,"start":9,"messages":[],"tags":[]`},
		{"GET /api/v1/message/latest?query=to:buyer", "", 404, "not found"},
		{"GET /api/v1/message/latest/headers?query=to:reader", "", 200, `"Subject":["=?utf-8?q?Caf=C3=A9?= order"]`},
		{"GET /api/v1/message/ID/part/9", "", 404, "no part"},
		{"GET /api/v1/info", "", 200, `"SMTPAccepted":1,`},
		{"GET /view/latest", "", 302, "/messages/" + id},
		{"HEAD /api/v1/message/ID", "", 200, ""},
		{"HEAD /readyz", "", 200, ""},
		{"GET /livez", "", 200, ""},
	}
	for _, tt := range tests {
		compattest.ExpectNoChange(t, s, id, tt.route, tt.body, tt.status, tt.says)
	}
}

func TestMessageIsDecodedAndMarkedRead(t *testing.T) {
	type fullMessage struct {
		Subject, Text, HTML string
		Bcc                 []struct{ Address string }
		Attachments         []struct {
			PartID, FileName string
			Size             int
		}
		ListUnsubscribe struct {
			Links  []string
			Errors string
		}
	}
	s := start(t)
	const unsubscribe = "List-Unsubscribe: <https://example.com/stop>, <ftp://example.com>\n"
	id := s.Deliver(unsubscribe+compattest.MultipartMail, "reader@example.com", "audit@example.com")
	got := apitest.JSON[fullMessage](s, 200, "GET /api/v1/message/latest", "")
	if got.Subject != "Café order" || got.Text != "Plain" || !strings.Contains(got.HTML, ">Café<") {
		t.Errorf("subject %q, text %q, HTML %q", got.Subject, got.Text, got.HTML)
	}
	if len(got.Bcc) != 1 || got.Bcc[0].Address != "audit@example.com" {
		t.Errorf("Bcc = %+v", got.Bcc)
	}
	links := got.ListUnsubscribe.Links
	if !slices.Equal(links, []string{"https://example.com/stop"}) || !strings.Contains(got.ListUnsubscribe.Errors, "ftp") {
		t.Errorf("ListUnsubscribe = %+v", got.ListUnsubscribe)
	}
	if len(got.Attachments) != 1 || got.Attachments[0].FileName != "note.txt" || got.Attachments[0].Size != 5 {
		t.Fatalf("attachments = %+v", got.Attachments)
	}
	if part := s.Expect(200, "GET /api/v1/message/"+id+"/part/"+got.Attachments[0].PartID, "").Body; part != "seven" {
		t.Errorf("part = %q", part)
	}
	if search(s, "is:read").Matches != 1 {
		t.Error("the mail is not marked as read")
	}
}

func TestChanges(t *testing.T) {
	s := start(t)
	first := s.Deliver("Subject: First\n\n", "reader@example.com")
	s.Deliver("Subject: Second\n\n", "reader@example.com")
	s.Deliver("Subject: Third\n\n", "reader@example.com")
	steps := []struct {
		route, body, query string
		matches            int
	}{
		{"PUT /api/v1/messages", `{"Read": true}`, "is:read", 3},
		{"PUT /api/v1/messages", `{"IDs": ["` + first + `"]}`, "is:unread subject:first", 1},
		{"PUT /api/v1/messages", `{"Search": "subject:second"}`, "is:unread", 2},
		{"PUT /api/v1/tags", `{"IDs": ["` + first + `"], "Tags": ["old", "kept"]}`, "tag:old", 1},
		{"PUT /api/v1/tags/OLD", `{"Name": "new"}`, "tag:new tag:kept -tag:old", 1},
		{"DELETE /api/v1/tags/new", "", "tag:kept -tag:new", 1},
		{"DELETE /api/v1/search?query=subject:third", "", "from:", 2},
		{"DELETE /api/v1/messages", `{"IDs": ["` + first + `"]}`, "from:", 1},
		{"DELETE /api/v1/messages", "", "from:", 0},
	}
	for _, step := range steps {
		s.Expect(200, step.route, step.body)
		if got := search(s, step.query).Matches; got != step.matches {
			t.Fatalf("after %s %s, %q matches %d, want %d", step.route, step.body, step.query, got, step.matches)
		}
	}
}

func TestViewLinksInlineImages(t *testing.T) {
	s := start(t)
	id := s.Deliver(`Content-Type: multipart/related; boundary=a

--a
Content-Type: text/html

<img src="cid:logo@example.com"><img src="cid:absent">
--a
Content-Type: image/png
Content-ID: <logo@example.com>

png
--a--
`, "reader@example.com")
	parts := "/api/v1/message/" + id + "/part/"
	got := s.Expect(200, "GET /view/latest.html", "")
	if want := `<img src="` + parts + `2"><img src="cid:absent">`; got.Body != want {
		t.Errorf("page = %s, want %s", got.Body, want)
	}
	if policy := got.Header.Get("Content-Security-Policy"); !strings.Contains(policy, parts+" data:") {
		t.Errorf("the policy does not allow the mail's parts: %s", policy)
	}

	s.Deliver("Subject: Plain\n\nOnly text", "reader@example.com")
	s.Expect(404, "GET /view/latest.html", "")
	if text := s.Expect(200, "GET /view/latest.txt", "").Body; text != "Only text" {
		t.Errorf("text = %q", text)
	}
}

func TestSocket(t *testing.T) {
	type data struct {
		ID, IP, Message string
		Read            bool
		Total           int
	}
	s := start(t)
	conn := s.Dial("/api/events")
	// next skips the stats frames, which arrive on their own schedule, unless one is asked for.
	next := func(wantType string, want data) {
		t.Helper()
		for {
			var frame struct {
				Type string
				Data data
			}
			if err := conn.ReadJSON(&frame); err != nil {
				t.Fatalf("waiting for %s %+v: %v", wantType, want, err)
			}
			if frame.Type == wantType && frame.Data == want {
				return
			}
			if frame.Type != "stats" {
				t.Fatalf("frame = %+v, want %s %+v", frame, wantType, want)
			}
		}
	}
	next("stats", data{})
	id := s.Deliver(compattest.MultipartMail)
	next("new", data{ID: id})
	next("stats", data{Total: 1})
	s.Expect(200, "PUT /api/v1/messages", `{"Read": true}`)
	next("update", data{ID: id, Read: true})
	s.Expect(200, "POST /test/attempt", "")
	next("error", data{IP: "192.0.2.1", Message: "552 too large"})
	s.Expect(200, "DELETE /api/v1/messages", `{"IDs": ["`+id+`"]}`)
	next("delete", data{ID: id})
}
