package api_test

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/apitest"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

// start serves the API on a new database.
func start(t *testing.T, options api.Options) *apitest.Server {
	return apitest.Serve(t, api.New(servicetest.New(t), options))
}

const codeMail = "From: App <app@example.com>\nTo: reader@example.com\nSubject: Verify your email\n\n" +
	"Your verification code is 481516.\n"

type problem struct{ Error, Detail string }

func TestBadRequestsAreNamedAndChangeNothing(t *testing.T) {
	s := start(t, api.Options{})
	id := s.Deliver(codeMail)
	tests := []struct {
		route, body string
		status      int
		name, says  string
	}{
		{"GET /v1/messages?subjct=a", "", 422, "unknown_parameter", `"subjct"`},
		{"GET /v1/messages?limit=0", "", 422, "bad_value", "limit is 0"},
		{"DELETE /v1/messages?to=a@example.com&to=b@example.com", "", 422, "repeated_parameter", `"to"`},
		{"DELETE /v1/messages?all=true&subject=100%", "", 400, "bad_query", "percent-encode"},
		{"DELETE /v1/messages?all=true", `{"to": "a@example.com"}`, 422, "unexpected_body", "query string"},
		{"DELETE /v1/messages?to=&q=code", "", 422, "bad_value", "to is empty"},
		{"DELETE /v1/messages?inbox=%20&q=code", "", 422, "bad_value", "inbox is empty"},
		{"DELETE /v1/messages?run&q=code", "", 422, "bad_value", "run is empty"},
		{"POST /v1/claims", `{"to": "", "since": "2020-01-01T00:00:00Z"}`, 422, "bad_value", "to is empty"},
		{"POST /v1/expectations", `{"inbox": " ", "run": "a", "count": 1}`, 422, "bad_value", "inbox is empty"},
		{"POST /v1/inboxes", `{"address": ""}`, 422, "bad_value", "address is empty"},
		{"POST /v1/faults", `{"to": "example.com", "reply": 451}`, 422, "bad_filter", "*@domain"},
		{"DELETE /v1/messages", "", 422, "empty_filter", "all=true"},
		{"DELETE /v1/messages/absent", "", 404, "unknown_message", "absent"},
		{"GET /v1/messages/" + id + "/parts/9", "", 404, "unknown_part", `"9"`},
		{"POST /v1/claims", `{"inbx": "a"}`, 422, "unknown_field", `"inbx"`},
		{"POST /v1/claims", `{"waitMs": "soon"}`, 422, "bad_value", "waitMs"},
		{"POST /v1/claims", `{"timeout": 1000}`, 422, "unknown_field", `use waitMs, as in "waitMs": 5000`},
		{"POST /v1/claims", `{"wait_ms": 1000}`, 422, "unknown_field", "use waitMs"},
		{"POST /v1/claims", `{"length": 6}`, 422, "unknown_field", `"code": {"length": 6}`},
		{"POST /v1/claims", `{"codeLength": 6}`, 422, "unknown_field", "use code.length"},
		{"POST /v1/claims", `{"link": {"url": "/verify"}}`, 422, "unknown_field", "use link.urlIncludes"},
		{"POST /v1/claims", `{"settleMs": 1}`, 422, "unknown_field", `"settleMs". See`},
		{"POST /v1/claims", `{"code": true}`, 422, "bad_value", `"code": {} for any code`},
		{"POST /v1/claims", `{"waitMs": "5s"}`, 422, "bad_value", `"waitMs": 5000`},
		{"POST /v1/claims", `{"subject": {}}`, 422, "bad_value", `subject is {}: expected string, as in "subject"`},
		{"POST /v1/inboxes", `{"ttl": 60}`, 422, "unknown_field", "use ttlMs"},
		{"GET /v1/messages?timeout=5", "", 422, "unknown_parameter", "use waitMs"},
		{"GET /v1/messages?length=5", "", 422, "unknown_parameter", `"length". See`},
		{"POST /v1/claims", `[]`, 422, "bad_value", "The body is invalid"},
		{"POST /v1/claims", `{"inbox": `, 400, "bad_json", "not valid JSON"},
		{"POST /v1/claims", `{"test": "` + strings.Repeat("a", 1<<20) + `"}`, 413, "too_large", "1 MB"},
		{"POST /v1/claims", "", 422, "no_boundary", "inbox"},
		{"POST /v1/messages", "", 422, "empty_mail", "--data-binary"},
		{"POST /v1/messages/" + id + "/release", "", 409, "no_relay", "--relay"},
		{"GET /v1/certificate", "", 404, "no_certificate", "--starttls"},
		{"GET /v1/events", "", 400, "not_a_websocket", "Upgrade"},
		{"GET /v1/mails", "", 404, "unknown_route", "/openapi.json"},
		{"PUT /v1/messages", "", 405, "wrong_method", "GET or POST or DELETE"},
	}
	for _, tt := range tests {
		got := apitest.JSON[problem](s, tt.status, tt.route, tt.body)
		if got.Error != tt.name || !strings.Contains(got.Detail, tt.says) {
			t.Errorf("%s = %+v, want %s with %q", tt.route, got, tt.name, tt.says)
		}
	}
	if got := listIDs(s, ""); !slices.Equal(got, []string{id}) {
		t.Errorf("stored mail = %v, want only %s", got, id)
	}
}

func TestJSONBodiesAsClientsSendThem(t *testing.T) {
	s := start(t, api.Options{})
	const body = `{"address": "%d@example.com", "ttlMs": 1500.0}`
	for i, contentType := range []string{"application/json", "application/x-www-form-urlencoded", "text/plain;charset=UTF-8"} {
		s.Expect(201, "POST /v1/inboxes", fmt.Sprintf(body, i), "Content-Type: "+contentType)
	}
	if got := apitest.JSON[problem](s, 415, "POST /v1/inboxes", "<a/>", "Content-Type: text/xml"); got.Error != "not_json" {
		t.Errorf("an XML body = %+v", got)
	}
}

func TestOpenAPI(t *testing.T) {
	type response struct{ Content map[string]any }
	type document struct {
		Servers []struct{ URL string }
		Paths   map[string]map[string]struct{ Responses map[string]response }
	}
	s := start(t, api.Options{BasePath: "/mail"})
	doc := apitest.JSON[document](s, 200, "GET /openapi.json", "")
	if len(doc.Servers) != 1 || doc.Servers[0].URL != "/mail/" {
		t.Errorf("servers = %+v", doc.Servers)
	}
	claim := doc.Paths["/v1/claims"]["post"].Responses
	if claim["201"].Content == nil || !reflect.DeepEqual(claim["424"], claim["201"]) {
		t.Errorf("a failed claim is described as %v, want the receipt of %v", claim["424"], claim["201"])
	}
	if claim["default"].Content["application/problem+json"] == nil {
		t.Errorf("errors are described as %v", claim["default"])
	}
}

func TestHealthAndCertificate(t *testing.T) {
	s := start(t, api.Options{Certificate: []byte("PEM")})
	if got := s.Expect(200, "GET /healthz", "").Body; got != `{"status":"ok"}`+"\n" {
		t.Errorf("health = %s", got)
	}
	if got := s.Expect(200, "GET /v1/certificate", "").Body; got != "PEM" {
		t.Errorf("certificate = %s", got)
	}
}

func TestRelease(t *testing.T) {
	echo := func(_ context.Context, id string, to []string) (sent, skipped []string, err error) {
		return append([]string{id}, to...), nil, nil
	}
	s := start(t, api.Options{Release: echo})
	for body, want := range map[string]string{
		``: `{"to":["m1"],"skipped":[]}`,
		`{"to": "\"Doe, A\" <a@example.com>; b@example.com c@example.com,"}`: `{"to":["m1","a@example.com","b@example.com","c@example.com"],"skipped":[]}`,
		`{"to": " ; "}`:                         `{"to":["m1"," ; "],"skipped":[]}`,
		`{"to": ["a@example.com"]}`:             `{"to":["m1","a@example.com"],"skipped":[]}`,
		`{"to": "a@example.com,b@example.com"}`: `{"to":["m1","a@example.com","b@example.com"],"skipped":[]}`,
	} {
		if got := s.Expect(200, "POST /v1/messages/m1/release", body).Body; strings.TrimSpace(got) != want {
			t.Errorf("release with %q = %s, want %s", body, got, want)
		}
	}
	s.Expect(422, "POST /v1/messages/m1/release", `{"to": ""}`)
}
