package main

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestHostsAndOrigins(t *testing.T) {
	c := start(t, "--allowed-hosts=mail.example.com,*.ci.example.org", "--allowed-origins=http://localhost:3000")
	for host, allowed := range map[string]bool{
		"localhost:8025": true, "mail": true, "app": true, "[::1]:8025": true, "192.0.2.1": true,
		"catcher.default.svc.cluster.local": true,
		"host.docker.internal":              true, "MAIL.example.com:8025": true, "a.ci.example.org": true,
		"other.example.com": false, "other.example.com.": false, "evilci.example.org": false, "page.github.io": false,
		"127.0.0.1.nip.io": false,
	} {
		for _, route := range []string{"GET /v1/cursor", "GET /healthz", "GET /"} {
			got := c.call(route, nil, "Host", host)
			if (got.status != 403) != allowed || !allowed && !strings.Contains(got.text, "--allowed-hosts") {
				t.Errorf("%s for %s = %d", route, host, got.status)
			}
		}
	}
	for _, tt := range []struct {
		headers []string
		allowed bool
	}{
		{nil, true},
		{[]string{"Origin", c.url}, true},
		{[]string{"Origin", "http://localhost:3000"}, true},
		{[]string{"Origin", "https://mail.example.com"}, true},
		{[]string{"Origin", "http://localhost:8080", "X-Forwarded-Host", "localhost:8080"}, true},
		{[]string{"Origin", "http://localhost:8080", "Host", "localhost", "X-Forwarded-For", "192.0.2.1"}, true},
		{[]string{"Origin", "http://localhost:8080", "Host", "localhost"}, false},
		{[]string{"Origin", "http://127.0.0.1:1"}, false},
		{[]string{"Origin", "https://other.example.com"}, false},
		{[]string{"Origin", "null"}, false},
	} {
		for _, route := range []string{"GET /v1/events", "GET /v1/%65vents", "GET /api/events",
			"DELETE /v1/messages?all=true", "POST /mcp"} {
			if got := c.call(route, nil, tt.headers...); (got.status != 403) != tt.allowed {
				t.Errorf("%s with %v = %d", route, tt.headers, got.status)
			}
		}
	}
	for origin, want := range map[string]string{c.url: "", "http://localhost:3000": "http://localhost:3000"} {
		got := c.call("OPTIONS /v1/claims", nil, "Origin", origin).header.Get("Access-Control-Allow-Origin")
		if got != want {
			t.Errorf("CORS for %s: %q", origin, got)
		}
	}
}

func TestLoginGuardsAllButHealth(t *testing.T) {
	c := start(t, "--auth=tester:open:sesame", "--base-path=/mail")
	c.send(signInMail, "reader@example.com")
	basic := func(login string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(login)) }
	for _, route := range []string{"GET /", "GET /v1/messages", "GET /v1/events", "GET /openapi.json", "GET /metrics",
		"GET /healthz/../v1/messages"} {
		for _, login := range []string{"", basic("tester:wrong"), basic("other:open:sesame")} {
			got := c.call(route, nil, "Authorization", login)
			if got.status != 401 || got.header.Get("WWW-Authenticate") == "" {
				t.Errorf("%s with %q = %d", route, login, got.status)
			}
		}
	}
	c.must(200, "GET /v1/messages", nil, "Authorization", basic("tester:open:sesame"))
	c.must(200, "GET /healthz", nil)
	c.url = strings.TrimSuffix(c.url, "/mail")
	c.must(200, "GET /healthz", nil)
	c.must(404, "GET /v1/messages", nil, "Authorization", basic("tester:open:sesame"))
}

func TestNoRouteFetchesWhatAMailNames(t *testing.T) {
	var requests atomic.Int32
	counter := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer counter.Close()
	c := start(t)
	c.send(fmt.Sprintf("List-Unsubscribe: <%[1]s/u>\nContent-Type: text/html\n\n"+
		`<link rel=stylesheet href="%[1]s/s.css"><img src="%[1]s/i.png"><a href="%[1]s/verify">Verify</a>`,
		counter.URL), "reader@example.com")
	id := c.newest()
	called := 0
	for path, methods := range c.must(200, "GET /openapi.json", nil)["paths"].(object) {
		for _, method := range []string{"get", "post"} {
			if _, ok := methods.(object)[method]; ok && strings.HasPrefix(path, "/v1/messages") {
				c.call(strings.ToUpper(method)+" "+strings.NewReplacer("{id}", id, "{part}", "1").Replace(path), nil)
				called++
			}
		}
	}
	if requests.Load() != 0 || called < 7 {
		t.Errorf("%d routes made %d requests", called, requests.Load())
	}
}

func TestOnlyRealRasterImagesAreShownInline(t *testing.T) {
	c := start(t)
	for _, tt := range []struct{ contentType, body, disposition string }{
		{"image/gif", "GIF89a", "inline"}, {"image/png", "<script>x()</script>", "attachment"},
		{"image/svg+xml", "<svg onload='x()'/>", "attachment"}, {"text/html", "<script>x()</script>", "attachment"},
	} {
		stored := c.must(201, "POST /v1/messages",
			"Content-Type: "+tt.contentType+"\nContent-Disposition: attachment; filename=f\n\n"+tt.body)
		got := c.call("GET "+stored["attachments"].([]any)[0].(object)["url"].(string), nil).header
		if !strings.HasPrefix(got.Get("Content-Disposition"), tt.disposition) ||
			got.Get("X-Content-Type-Options") != "nosniff" ||
			!strings.HasPrefix(got.Get("Content-Security-Policy"), "sandbox") {
			t.Errorf("%s: %v", tt.contentType, got)
		}
	}
}
