package api_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/apitest"
)

type mail struct {
	ID, Cursor, Subject, Text string
	Read                      bool
	Tags                      []string
	Envelope                  struct {
		From string
		To   []string
	}
	Attachments []struct{ Filename, URL string }
}

func listIDs(s *apitest.Server, query string) []string {
	var ids []string
	for _, m := range apitest.JSON[struct{ Messages []mail }](s, 200, "GET /v1/messages?"+query, "").Messages {
		ids = append(ids, m.ID)
	}
	return ids
}

func TestDeliverSetsTheEnvelope(t *testing.T) {
	s := start(t, api.Options{})
	tests := []struct {
		query, from string
		to          []string
	}{
		{"", "app@example.com", []string{"reader@example.com"}},
		{"from=bounce@example.com", "bounce@example.com", []string{"reader@example.com"}},
		{"from=app@example.com&to=a@example.com,%20b+tag@example.com", "app@example.com", []string{"a@example.com", "b+tag@example.com"}},
	}
	for _, tt := range tests {
		got := apitest.JSON[mail](s, 201, "POST /v1/messages?"+tt.query, codeMail).Envelope
		if got.From != tt.from || !slices.Equal(got.To, tt.to) {
			t.Errorf("?%s: envelope = %+v, want %s to %v", tt.query, got, tt.from, tt.to)
		}
	}
}

func TestDeliverRejectsABadAddress(t *testing.T) {
	s := start(t, api.Options{})
	for query, field := range map[string]string{
		"from=a%0Ab@example.com":                       "from",
		"from=a%0Db@example.com":                       "from",
		"from=a%00b@example.com":                       "from",
		"from=a%7Fb@example.com":                       "from",
		"from=a%0Ab@example.com&to=reader@example.com": "from",
		"to=a%0Ab@example.com":                         "to",
		"to=reader@example.com,%20":                    "to",
	} {
		got := apitest.JSON[problem](s, 422, "POST /v1/messages?"+query, codeMail)
		if got.Error != "bad_address" || !strings.HasPrefix(got.Detail, field+" ") {
			t.Errorf("?%s = %+v, want bad_address for %s", query, got, field)
		}
	}
	s.Expect(415, "POST /v1/messages", `{"subject": "Hi"}`, "Content-Type: application/json")
	if stored := listIDs(s, ""); stored != nil {
		t.Errorf("stored %v", stored)
	}
}

func TestListOrderAndPaging(t *testing.T) {
	s := start(t, api.Options{})
	first := s.Deliver(codeMail)
	second := s.Deliver(codeMail, "other@example.com")
	third := s.Deliver(codeMail)
	cursor := func(id string) string { return apitest.JSON[mail](s, 200, "GET /v1/messages/"+id, "").Cursor }
	for query, want := range map[string][]string{
		"":                        {third, second, first},
		"limit=1":                 {third},
		"before=" + cursor(third): {second, first},
		"after=" + cursor(first):  {second, third},
		"to=other@example.com":    {second},
	} {
		if got := listIDs(s, query); !slices.Equal(got, want) {
			t.Errorf("?%s = %v, want %v", query, got, want)
		}
	}
}

func TestChangeAndDelete(t *testing.T) {
	s := start(t, api.Options{})
	id := s.Deliver(codeMail)
	other := s.Deliver(codeMail, "other@example.com")

	s.Expect(200, "PATCH /v1/messages/"+id, `{"tags": ["seen"]}`)
	got := apitest.JSON[mail](s, 200, "PATCH /v1/messages/"+id, `{"read": true}`)
	if !got.Read || !slices.Equal(got.Tags, []string{"seen"}) {
		t.Errorf("after two changes: read %v, tags %v", got.Read, got.Tags)
	}
	if tags := s.Expect(200, "GET /v1/tags", "").Body; !strings.Contains(tags, `"seen"`) {
		t.Errorf("tags = %s", tags)
	}

	deleted := apitest.JSON[struct{ Deleted int }](s, 200, "DELETE /v1/messages?to=reader@example.com", "").Deleted
	if left := listIDs(s, ""); deleted != 1 || !slices.Equal(left, []string{other}) {
		t.Errorf("deleted %d and left %v, want 1 and %s", deleted, left, other)
	}
	s.Expect(204, "DELETE /v1/messages/"+other, "")
	s.Expect(404, "GET /v1/messages/"+other, "")
}

func TestContent(t *testing.T) {
	const raw = `Subject: Invoice
To: reader@example.com
Content-Type: multipart/mixed; boundary=a

--a
Content-Type: text/html

<p>Thank you</p>
--a
Content-Disposition: attachment; filename=note.txt
Content-Transfer-Encoding: base64

c2V2ZW4=
--a--
`
	s := start(t, api.Options{BasePath: "/mail"})
	path := "/v1/messages/" + s.Deliver(raw)
	for suffix, want := range map[string]string{
		"/text":    "Thank you",
		"/html":    "<p>Thank you</p>",
		"/raw":     strings.ReplaceAll(raw, "\n", "\r\n"),
		"/parts/2": "seven",
	} {
		got := s.Expect(200, "GET "+path+suffix, "")
		if strings.TrimSpace(got.Body) != strings.TrimSpace(want) {
			t.Errorf("%s = %q, want %q", suffix, got.Body, want)
		}
		if !strings.HasPrefix(got.Header.Get("Content-Security-Policy"), "sandbox") {
			t.Errorf("%s is not sandboxed", suffix)
		}
	}
	if got := s.Expect(200, "GET "+path+"/summary", "").Body; !strings.Contains(got, "note.txt") {
		t.Errorf("summary = %s", got)
	}
	got := apitest.JSON[mail](s, 200, "GET "+path, "")
	if len(got.Attachments) != 1 || got.Attachments[0].URL != "/mail"+path+"/parts/2" {
		t.Errorf("attachments = %+v", got.Attachments)
	}
	if got.Read {
		t.Error("reading marked the mail as read")
	}
}

func TestChecks(t *testing.T) {
	s := start(t, api.Options{})
	path := "/v1/messages/" + s.Deliver("To: reader@example.com\n\nHi {{first_name}},\n") + "/checks"
	if got := s.Expect(200, "GET "+path, "").Body; !strings.Contains(got, "unrendered_template") {
		t.Errorf("checks = %s", got)
	}
	s.Expect(409, "POST "+path+"/links", "")
	s.Expect(409, "POST "+path+"/spam", "")
}

func TestEventsFollowAFilterAndResume(t *testing.T) {
	s := start(t, api.Options{})
	next := func(conn *websocket.Conn) mail {
		var frame struct{ Message mail }
		if err := conn.ReadJSON(&frame); err != nil {
			t.Fatal(err)
		}
		return frame.Message
	}
	conn := s.Dial("/v1/events?to=reader@example.com")
	s.Deliver(codeMail, "other@example.com")
	firstID := s.Deliver(codeMail)
	first := next(conn)
	if first.ID != firstID {
		t.Errorf("first frame is for %s, want %s", first.ID, firstID)
	}
	secondID := s.Deliver(codeMail)
	if got := next(s.Dial("/v1/events?after=" + first.Cursor)); got.ID != secondID {
		t.Errorf("resumed at %s, want %s", got.ID, secondID)
	}
}
