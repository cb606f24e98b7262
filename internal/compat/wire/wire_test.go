package wire_test

import (
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/apitest"
	"github.com/catcher-mail/catcher/internal/compat"
	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

func TestPagingIgnoresWhatIsNotACount(t *testing.T) {
	tests := []struct {
		query       string
		skip, limit int
	}{
		{"", 0, 50},
		{"start=10&limit=5", 10, 5},
		{"limit=0", 0, 0},
		{"start=-1&limit=many", 0, 50},
		{"limit=99999999999", 0, 50},
	}
	for _, tt := range tests {
		query, err := url.ParseQuery(tt.query)
		if err != nil {
			t.Fatal(err)
		}
		if got := wire.Paging(query); got.Skip != tt.skip || got.Limit != tt.limit {
			t.Errorf("?%s = %+v, want skip %d and limit %d", tt.query, got, tt.skip, tt.limit)
		}
	}
}

// start serves both APIs on a new database, with the JSON API to deliver mail through.
func start(t *testing.T) *apitest.Server {
	services := servicetest.New(t)
	mux := http.NewServeMux()
	mux.Handle("/api/", compat.New(services, compat.Options{}))
	mux.Handle("/v1/", api.New(services, api.Options{}))
	return apitest.Serve(t, mux)
}

type headers = map[string][]string

func TestMissingHeadersAreAdded(t *testing.T) {
	s := start(t)
	id := s.Deliver("x-note: =?utf-8?q?a?=\nX-NOTE: b\nTo: reader@example.com\n\n")
	messageID := []string{"<" + id + "@catcher.invalid>"}
	returnPath := []string{"<app@example.com>"}
	to := []string{"reader@example.com"}

	canonical := apitest.JSON[headers](s, 200, "GET /api/v1/message/"+id+"/headers", "")
	want := headers{"X-Note": {"=?utf-8?q?a?=", "b"}, "To": to, "Message-Id": messageID, "Return-Path": returnPath}
	if !reflect.DeepEqual(canonical, want) {
		t.Errorf("Mailpit's headers = %v, want %v", canonical, want)
	}

	asSent := apitest.JSON[struct{ Content struct{ Headers headers } }](s, 200, "GET /api/v1/messages/"+id, "")
	want = headers{"x-note": {"=?utf-8?q?a?="}, "X-NOTE": {"b"}, "To": to, "Message-ID": messageID, "Return-Path": returnPath}
	if !reflect.DeepEqual(asSent.Content.Headers, want) {
		t.Errorf("MailHog's headers = %v, want %v", asSent.Content.Headers, want)
	}
}

func TestAMailKeepsItsOwnHeadersAndBytes(t *testing.T) {
	const mail = "message-id: <own@example.com>\nreturn-path: <bounce@example.com>\nTo: reader@example.com\n\nText\n"
	s := start(t)
	path := "/api/v1/message/" + s.Deliver(mail)
	got := apitest.JSON[headers](s, 200, "GET "+path+"/headers", "")
	want := headers{"Message-Id": {"<own@example.com>"}, "Return-Path": {"<app@example.com>"}, "To": {"reader@example.com"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("headers = %v, want %v", got, want)
	}
	raw := s.Expect(200, "GET "+path+"/raw", "")
	if raw.Body != strings.ReplaceAll(mail, "\n", "\r\n") || raw.Header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("raw = %q with %v", raw.Body, raw.Header)
	}
}
