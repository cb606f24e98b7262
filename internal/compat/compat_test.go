package compat_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/catcher-mail/catcher/internal/compat"
	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/inbox/inboxtest"
	"github.com/catcher-mail/catcher/internal/message"
)

type door struct {
	t   *testing.T
	box *inbox.Inbox
	url string
}

func open(t *testing.T) door {
	box := inboxtest.New(t)
	server := httptest.NewServer(compat.New(box, compat.Options{}))
	t.Cleanup(server.Close)
	return door{t, box, server.URL}
}

func (d door) deliver(mail string, to ...string) *message.Summary {
	return inboxtest.Deliver(d.t, d.box, mail, to...)
}

func (d door) call(route, body string) (status int, text string) {
	d.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequest(method, d.url+path, strings.NewReader(body))
	if err != nil {
		d.t.Fatal(err)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		d.t.Fatal(err)
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(content)
}

func (d door) get(path string, into any) {
	d.t.Helper()
	if status, text := d.call("GET "+path, ""); status != 200 || json.Unmarshal([]byte(text), into) != nil {
		d.t.Fatalf("GET %s = %d %s", path, status, text)
	}
}

func (d door) follow(path string) *websocket.Conn {
	d.t.Helper()
	conn, _, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(d.url, "http")+path, nil)
	if err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() { conn.Close() })
	return conn
}

const multipartMail = `From: Shop <shop@example.com>
To: Reader <reader@example.com>
SUBJECT: =?utf-8?q?Caf=C3=A9?=
 order
Content-Type: multipart/mixed; boundary=a

--a
Content-Type: multipart/alternative; boundary=b

--b

Plain
--b
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable

<a href=3D"https://example.com/t0ken">Caf=C3=A9</a>
--b--
--a
Content-Disposition: attachment; filename=note.txt
Content-Transfer-Encoding: base64

c2V2ZW4=
--a--
`

func TestRoutesThatChangeNothing(t *testing.T) {
	d := open(t)
	id := d.deliver(multipartMail, "reader@example.com", "audit@example.com").ID
	for _, tt := range []struct {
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
		{"DELETE /api/v1/messages/", "", 404, "does not serve"},
		{"DELETE /api/v1/messages/other", "", 404, "unknown_message"},
		{"DELETE /api/v1/search", "", 400, "empty"},
		{"DELETE /api/v1/search?query=to:+%22%22", "", 400, "empty"},
		{"DELETE /api/v1/search?query=before:soon", "", 400, "not a date"},
		{"PUT /api/v1/messages", `{"Read": "true"}`, 400, "Read"},
		{"PUT /api/v1/tags/absent", `{"Name": " "}`, 400, "Name"},
		{"GET /api/v1/search?query=after:2025-01-31&tz=Nowhere", "", 400, "time zone"},
		{"GET /api/v1/messages?limit=x&start=-1&other=1", "", 200, `"count":1`},
		{"GET /api/v1/messages?start=9", "", 200, `"messages_count":1,"messages_unread":1,"start":9,"tags":[],"messages":[]`},
		{"GET /api/v1/message/latest?query=to:buyer", "", 404, "not found"},
		{"GET /api/v1/message/latest/headers?query=to:reader", "", 200, `"Subject":["=?utf-8?q?Caf=C3=A9?= order"]`},
		{"GET /api/v1/message/ID/part/9", "", 404, "no part"},
		{"GET /api/v1/info", "", 200, `"SMTPAccepted":1,`},
		{"GET /view/latest", "", 302, "/messages/" + id},
		{"HEAD /api/v1/message/ID", "", 200, ""},
		{"HEAD /readyz", "", 200, ""},
		{"GET /livez", "", 200, ""},
		{"GET /api/v1/message/ID/sa-check", "", 501, "/checks"},
		{"PUT /api/v1/chaos", "{}", 501, "/v1/faults"},
		{"GET /api/v2/jim", "", 404, "Jim"},
		{"POST /api/v1/messages", "", 404, "does not serve POST"},
		{"GET /api/v2/search?kind=cc&query=a", "", 400, "kind"},
		{"GET /api/v2/search?kind=to", "", 400, "query"},
		{"GET /api/v2/search?kind=to&query=AUDIT", "", 200, `"total":1`},
		{"GET /api/v2/search?kind=from&query=app@", "", 200, `"total":1`},
		{"GET /api/v2/search?kind=containing&query=T0KEN", "", 200, `"total":1`},
		{"GET /api/v2/search?kind=containing&query=audit", "", 200, `"total":0`},
		{"GET /api/v1/messages/ID", "", 200, `"SUBJECT":["=?utf-8?q?Caf=C3=A9?= order"]`},
		{"GET /api/v1/messages/ID", "", 200, `"MIME":{"Parts":[{"Headers":{},"Body":"Plain"`},
		{"GET /api/v1/messages/ID/download", "", 200, strings.ReplaceAll(multipartMail, "\n", "\r\n")},
		{"GET /api/v1/messages/ID/mime/part/1/download", "", 200, "seven"},
		{"GET /api/v1/messages/ID/mime/part/2/download", "", 404, "unknown_part"},
	} {
		status, text := d.call(strings.Replace(tt.route, "/ID", "/"+id, 1), strings.Replace(tt.body, `"ID"`, `"`+id+`"`, 1))
		if status != tt.status || !strings.Contains(text, tt.says) {
			t.Errorf("%s %s = %d %s, want %d %s", tt.route, tt.body, status, text, tt.status, tt.says)
		}
		if stored, unread := d.box.Counts(); stored != 1 || unread != 1 {
			t.Fatalf("%s %s left %d mails, %d unread", tt.route, tt.body, stored, unread)
		}
	}
}

// The store is large enough for the index to take part.
func TestSearchCountsAndTagsInAFullStore(t *testing.T) {
	d := open(t)
	var last *message.Summary
	for i := range 300 {
		to := fmt.Sprintf("reader+t%03d@example.com", i)
		last = d.deliver(fmt.Sprintf("To: Zoë <%s>\nReply-To: help%d@example.com\nSubject: Hi\n\nText", to, i%3), to, fmt.Sprintf("Audit%d@example.com", i%2))
	}
	type page struct {
		Matches  int `json:"messages_count"`
		Tags     []string
		Messages []struct{ MessageID string }
	}
	var all page
	d.get("/api/v1/messages?limit=0", &all)
	if len(all.Messages) != 300 || len(all.Tags) != 300 {
		t.Fatalf("limit=0 gave %d mails and %d tags", len(all.Messages), len(all.Tags))
	}
	for query, want := range map[string]int{
		"to:reader+t007@example.com": 1, "to:+t01": 10, "to:ZOË": 300, "to:zoe": 0, "to:audit": 0, "bcc:audit1": 150,
		"reply-to:help2 !bcc:audit1": 50, "addressed:help0": 100, "tag:T299": 1, "to:": 300, "is:other": 0, "larger:big": 0,
		"message-id:" + all.Messages[7].MessageID: 1, "before:" + last.ReceivedAt.Format("2006-01-02T15:04:05.000Z07:00"): 300,
		"after:2099-01-01T00:00:00Z": 0, "-before:2025-01-31": 300,
	} {
		var got page
		d.get("/api/v1/search?limit=5&query="+url.QueryEscape(query), &got)
		if got.Matches != want || len(got.Messages) != min(want, 5) || len(got.Tags) < 100 || len(got.Tags) > 105 {
			t.Errorf("%s: %d matches, %d on the page, %d tags; want %d matches", query, got.Matches, len(got.Messages), len(got.Tags), want)
		}
	}
	var tags []string
	if d.get("/api/v1/tags", &tags); len(tags) != 300 {
		t.Errorf("GET tags gave %d", len(tags))
	}
	d.call("DELETE /api/v1/search?query=tag:t000", "")
	if d.get("/api/v1/tags", &tags); len(tags) != 299 {
		t.Errorf("after a delete, GET tags gave %d", len(tags))
	}
	d.deliver("X-Tags: again\n\n", "reader@example.com")
	if d.get("/api/v1/tags", &tags); tags[0] != "again" {
		t.Errorf("after a new mail, the first tag is %s", tags[0])
	}
	var hog struct{ Total, Count int }
	if d.get("/api/v2/messages?limit=1000", &hog); hog.Total != 300 || hog.Count != 250 {
		t.Errorf("MailHog's page: %+v", hog)
	}
}

func TestSentValuesStayText(t *testing.T) {
	const forged = `x\r\nX-Forged: 1`
	for _, tt := range []struct {
		fields string
		status int
	}{
		{`"Subject": "` + forged + `"`, 200},
		{`"Subject": "` + forged + strings.Repeat(" long", 50) + `"`, 200},
		{`"Cc": [{"Email": "buyer@example.com", "Name": "` + forged + `"}]`, 200},
		{`"Tags": ["` + forged + `"]`, 200},
		{`"Headers": {"X-Note": "` + forged + `"}`, 200},
		{`"Attachments": [{"Content": "data:text/plain;base64,eA==", "Filename": "` + forged + `"}]`, 200},
		{`"Attachments": [{"Content": "eA==", "ContentType": "` + forged + `"}]`, 400},
		{`"Attachments": [{"Content": "eA==", "ContentID": "` + forged + `"}]`, 400},
		{`"Attachments": [{"Content": "%"}]`, 400},
		{`"Headers": {"X-Forged: 1\r\nX": "1"}`, 400},
		{`"Headers": {"subject": "other"}`, 400},
		{`"Bcc": ["buyer@example.com` + forged + `"]`, 400},
		{`"To": []`, 400},
		{`"To": "reader@example.com"`, 400},
	} {
		d := open(t)
		status, text := d.call("POST /api/v1/send", `{"From": {"Email": "app@example.com"}, "To": [{"Email": "reader@example.com"}], `+tt.fields+`}`)
		_, raw := d.call("GET /api/v1/message/latest/raw", "")
		if status != tt.status || status == 400 && !strings.HasPrefix(text, `{"Error":`) || strings.Contains(raw, "\nX-Forged") {
			t.Errorf("%s = %d %s\n%s", tt.fields, status, text, raw)
		}
	}
}

func TestSockets(t *testing.T) {
	d := open(t)
	pit, hog := d.follow("/api/events"), d.follow("/api/v2/websocket")
	id := d.deliver(multipartMail).ID
	var item struct{ ID string }
	if err := hog.ReadJSON(&item); err != nil || item.ID != id {
		t.Errorf("MailHog's socket gave %+v, %v", item, err)
	}
	attempt := message.Attempt{Code: 552, Reason: "552 too large", Session: message.Session{Remote: "192.0.2.1:4000"}}
	if err := d.box.RecordAttempt(t.Context(), attempt); err != nil {
		t.Fatal(err)
	}
	var frame struct {
		Type string
		Data struct{ IP, Message string }
	}
	for frame.Type != "error" {
		if err := pit.ReadJSON(&frame); err != nil {
			t.Fatal(err)
		}
	}
	if frame.Data.IP != "192.0.2.1" || frame.Data.Message != attempt.Reason {
		t.Errorf("Mailpit's socket gave %+v", frame)
	}
}
