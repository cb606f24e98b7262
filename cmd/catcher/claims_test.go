package main

import (
	"fmt"
	"maps"
	"net"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestAHandoffAndItsLogLines(t *testing.T) {
	c := start(t, "--base-path=mail/")
	inbox := c.must(201, "POST /v1/inboxes", `{"run": "ci-1", "label": null}`, "Content-Type",
		"application/x-www-form-urlencoded")
	c.must(200, "POST /v1/inboxes/"+inbox["address"].(string)+"/trigger", nil)
	failed := c.must(424, "POST /v1/claims", object{"inbox": inbox["id"], "waitMs": 1})
	c.meanwhile(func() { c.send(signInMail, inbox["address"].(string)) })
	passed := c.must(201, "POST /v1/claims", object{
		"inbox": inbox["id"],
		"code":  object{},
		"link":  object{"host": "app.example.com"},
		"test":  "enters 482913 at https://app.example.com/?token=abc",
	})

	if passed["code"] != "482913" || passed["verificationUrl"] != "https://app.example.com/magic?token=abc" ||
		!strings.HasPrefix(failed["runUrl"].(string), c.url+"/runs/ci-1?at=") ||
		!regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$`).MatchString(passed["receivedAt"].(string)) {
		t.Errorf("passed %v, failed %v", passed, failed)
	}
	if !slices.Equal(slices.Sorted(maps.Keys(passed)), slices.Sorted(maps.Keys(failed))) {
		t.Errorf("the receipts have different keys: %v and %v", passed, failed)
	}
	if receipts := c.must(200, "GET /v1/runs/ci-1", nil)["receipts"].([]any); len(receipts) != 2 {
		t.Errorf("the report has %v", receipts)
	}
	lines := regexp.MustCompile(`msg=claim .*`).FindAllString(c.logs.String(), -1)
	keys := func(line string) string { return fmt.Sprint(regexp.MustCompile(`\w+=`).FindAllString(line, -1)) }
	if len(lines) != 2 || keys(lines[0]) != keys(lines[1]) {
		t.Errorf("log lines: %q", lines)
	}
	for _, secret := range []string{"482913", "token=", inbox["address"].(string)} {
		if strings.Contains(c.logs.String(), secret) {
			t.Errorf("the log has %s", secret)
		}
	}
}

func TestAWholeNumberMayBeWrittenAsAFloat(t *testing.T) {
	c := start(t)
	if got := c.must(424, "POST /v1/claims", `{"run": "a", "waitMs": 1.0, "attempt": 2e0}`); got["attempt"] != 2.0 {
		t.Errorf("got %v", got)
	}
	c.must(422, "POST /v1/claims", `{"run": "a", "waitMs": 1.5}`)
}

func TestAClaimWhoseConnectionClosedTakesNothing(t *testing.T) {
	c := start(t)
	inbox := c.must(201, "POST /v1/inboxes", nil)
	conn, err := net.Dial("tcp", c.bound("http").local())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	body := fmt.Sprintf(`{"inbox": %q, "waitMs": 600000}`, inbox["id"])
	fmt.Fprintf(conn, "POST /v1/claims HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
	// Closing only our side lets us see that the server has noticed.
	if err := conn.(*net.TCPConn).CloseWrite(); err != nil {
		t.Fatal(err)
	}
	_, _ = conn.Read(make([]byte, 1))
	c.send(signInMail, inbox["address"].(string))
	c.must(201, "POST /v1/claims", object{"inbox": inbox["id"], "waitMs": 0})
}

func TestMistakesAreRefusedByName(t *testing.T) {
	c := start(t)
	c.send(signInMail, "reader@example.com")
	for _, tt := range []struct {
		route, body string
		status      int
		name, says  string
	}{
		{"GET /v1/messages?subjct=x", "", 422, "unknown_parameter", "subjct"},
		{"GET /v1/messages?to=a@example.com&to=b@example.com", "", 422, "repeated_parameter", "to"},
		{"GET /v1/messages?subject=100%", "", 400, "bad_query", "percent-encode"},
		{"GET /v1/messages?after=yesterday", "", 422, "bad_cursor", "after"},
		{"GET /v1/messages?before=12", "", 422, "bad_cursor", "before"},
		{"GET /v1/messages?since=2027-01-02T10:00:00", "", 422, "bad_time", "time zone"},
		{"GET /v1/messages?limit=many", "", 422, "bad_value", "limit"},
		{"GET /v1/messages?subjectRegex=(", "", 422, "bad_filter", "subjectRegex"},
		{"GET /v1/messages?q=is:blue", "", 422, "bad_filter", "is:unread"},
		{"GET /v1/messages?inbox=nobody@example.com", "", 404, "unknown_inbox", "nobody@example.com"},
		{"GET /v1/messages/nothing", "", 404, "unknown_message", "nothing"},
		{"GET /v1/events?since=soon", "", 422, "bad_time", "soon"},
		{"GET /v1/events", "", 400, "not_a_websocket", "Upgrade"},
		{"GET /v1/nothing", "", 404, "unknown_route", "/openapi.json"},
		{"GET /v1/claims", "", 405, "wrong_method", "POST"},
		{"GET /v1/runs/never", "", 404, "unknown_run", "never"},
		{"DELETE /v1/messages", "", 422, "empty_filter", "all=true"},
		{"DELETE /v1/messages?subject=&q=from:", "", 422, "empty_filter", "all=true"},
		{"DELETE /v1/messages?all=true&subjct=x", "", 422, "unknown_parameter", "subjct"},
		{"DELETE /v1/messages?all=true", `{"to": "other@example.com"}`, 422, "unexpected_body", "query string"},
		{"DELETE /v1/messages?subject=%E2%80%8B", "", 422, "bad_filter", "no visible character"},
		{"DELETE /v1/messages?q=%CC%81", "", 422, "bad_filter", "no visible character"},
		{"POST /v1/messages", "", 422, "empty_mail", "--data-binary"},
		{"POST /v1/claims", "", 422, "no_boundary", "inbox, run, after"},
		{"POST /v1/claims", `{"to": "reader@example.com"}`, 422, "no_boundary", "boundary"},
		{"POST /v1/claims", `{"run": "a", "timeout": 5}`, 422, "unknown_field", "timeout"},
		{"POST /v1/claims", `{"run": "a", "code": {"digits": 6}}`, 422, "unknown_field", "code.digits"},
		{"POST /v1/claims", `{"run": "a", "waitMs": 600001}`, 422, "bad_value", "waitMs"},
		{"POST /v1/claims", `{"run": "a", "pick": "last"}`, 422, "bad_value", "newest"},
		{"POST /v1/claims", `{"run": "a", "link": {"host": "https://example.com"}}`, 422, "bad_filter", "link.host"},
		{"POST /v1/claims", `{"run": "a b"}`, 422, "bad_run", "A-Z"},
		{"POST /v1/claims", `{"run": `, 400, "bad_json", "JSON"},
		{"POST /v1/claims", `{"test": "` + strings.Repeat("x", 1<<20) + `"}`, 413, "too_large", "1 MB"},
		{"POST /v1/expectations", `{"run": "a"}`, 422, "bad_value", "count"},
		{"POST /v1/expectations", `{"run": "a", "count": 0}`, 422, "no_wait", "waitMs"},
		{"POST /v1/inboxes", `{"address": "nobody"}`, 422, "bad_address", "nobody"},
		{"POST /v1/runs", `{"id": "a/b"}`, 422, "bad_run", "a/b"},
	} {
		got := c.call(tt.route, tt.body)
		detail, _ := got.json()["detail"].(string)
		if got.status != tt.status || got.json()["error"] != tt.name || !strings.Contains(detail, tt.says) ||
			got.header.Get("Content-Type") != "application/problem+json" {
			t.Errorf("%s %.60s = %d %s", tt.route, tt.body, got.status, got.text)
		}
	}
	if len(c.subjects("")) != 1 {
		t.Error("a refused request deleted mail")
	}
}
