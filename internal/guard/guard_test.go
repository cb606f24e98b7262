package guard

import (
	"cmp"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

type headers = map[string]string

// send passes one request through the guard, to routes that answer with the path that they see.
func send(options Options, route string, header headers, body string) *httptest.ResponseRecorder {
	options.MaxBody = 10
	routes := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.ReadAll(r.Body); err != nil {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		}
		_, _ = io.WriteString(w, r.URL.Path)
	})
	method, path, _ := strings.Cut(route, " ")
	request := httptest.NewRequest(method, path, strings.NewReader(body))
	request.Host = cmp.Or(header["Host"], "localhost:8025")
	for name, value := range header {
		request.Header.Set(name, value)
	}
	recorder := httptest.NewRecorder()
	New(routes, options).ServeHTTP(recorder, request)
	return recorder
}

func TestHost(t *testing.T) {
	for _, tt := range []struct {
		host, allowed string
		want          int
	}{
		{"127.0.0.1:8025", "", 200},
		{"[::1]:8025", "", 200},
		{"catcher", "", 200},
		{"mail.internal", "", 200},
		{"mail.home.arpa", "", 200},
		{"shop.ddev.site:8026", "", 200},
		{"mail.shop.lndo.site", "", 200},
		{"localtest.me", "", 200},
		{"shop.lvh.me", "", 200},
		{"notddev.site", "", 403},
		{"shop.ddev.site.example.com", "", 403},
		{"127.0.0.1.nip.io", "", 403},
		{"127-0-0-1.sslip.io", "", 403},
		{"mail.example.com", "", 403},
		{"mail.example.com.", "", 403},
		{"mail.example.com..", "", 403},
		{"team.github.io", "", 403},
		{"localhost.example.com", "", 403},
		{"MAIL.example.com.:443", "mail.example.com", 200},
		{"mail.example.com", "mail.example.com:8025", 200},
		{"a.b.example.com", "*.example.com", 200},
		{"example.com", "*.example.com", 403},
		{"notexample.com", "*.example.com", 403},
		{"notexample.com", "*example.com", 403},
		{"mail.example.com", "*", 200},
	} {
		got := send(Options{AllowedHosts: strings.Fields(tt.allowed)}, "GET /", headers{"Host": tt.host}, "")
		if got.Code != tt.want {
			t.Errorf("%s with %q allowed: status %d, want %d", tt.host, tt.allowed, got.Code, tt.want)
		}
	}
}

func TestOrigin(t *testing.T) {
	const app, public = "http://localhost:3000", "https://mail.example.com"
	allow := func(origin string) Options { return Options{AllowedOrigins: []string{origin}} }
	for _, tt := range []struct {
		name    string
		options Options
		header  headers
		want    int
		cors    bool
	}{
		{name: "a program", want: 200},
		{name: "own page", header: headers{"Origin": "http://localhost:8025"}, want: 200},
		{name: "another port", header: headers{"Origin": app}, want: 403},
		{name: "a sandboxed page", options: allow("*"), header: headers{"Origin": "null"}, want: 403},
		{name: "allowed URL", options: allow(app + "/"), header: headers{"Origin": app}, want: 200, cors: true},
		{name: "allowed host", options: allow("localhost"), header: headers{"Origin": app}, want: 200, cors: true},
		{name: "another scheme", options: allow("https://localhost:3000"), header: headers{"Origin": app}, want: 403},
		{name: "same origin", header: headers{"Origin": public, "Sec-Fetch-Site": "same-origin"}, want: 200},
		{name: "forwarded host", header: headers{"Origin": public, "X-Forwarded-Host": "mail.example.com"}, want: 200},
		{name: "proxy drops the port", header: headers{"Origin": app, "Host": "localhost", "X-Real-Ip": "::1"},
			want: 200},
		{name: "no port and no proxy", header: headers{"Origin": app, "Host": "localhost"}, want: 403},
		{
			name: "own public name", options: Options{AllowedHosts: []string{"mail.example.com"}},
			header: headers{"Origin": public}, want: 200,
		},
		{
			name: "a private name is not catcher's alone", options: Options{AllowedHosts: []string{"localhost:3000"}},
			header: headers{"Origin": app}, want: 403,
		},
	} {
		got := send(tt.options, "POST /v1/claims", tt.header, "")
		hasCORS := got.Header().Get("Access-Control-Allow-Origin") != ""
		if got.Code != tt.want || hasCORS != tt.cors {
			t.Errorf("%s: status %d and CORS %t, want %d and %t", tt.name, got.Code, hasCORS, tt.want, tt.cors)
		}
	}
}

func TestPreflightNeedsNoLogin(t *testing.T) {
	options := Options{AllowedOrigins: []string{"*"}, Login: Password("admin", "sesame")}
	header := headers{"Origin": "http://localhost:3000", "Access-Control-Request-Headers": "authorization"}
	got := send(options, "OPTIONS /v1/claims", header, "")
	if got.Code != 204 || got.Header().Get("Access-Control-Allow-Headers") != "authorization" {
		t.Errorf("status %d, headers %v", got.Code, got.Header())
	}
	if got := send(options, "OPTIONS /v1/claims", nil, ""); got.Code != 401 {
		t.Errorf("without an Origin: status %d, want 401", got.Code)
	}
}

func TestBasePath(t *testing.T) {
	for _, tt := range []struct {
		path   string
		status int
		want   string // the path that the routes see, or the target of a redirect
	}{
		{"/mail/v1/tags", 200, "/v1/tags"},
		{"/mail//view/latest", 200, "/view/latest"},
		{"/healthz", 200, "/healthz"},
		{"/", 302, "/mail/"},
		{"/mail", 302, "/mail/"},
		{"/mail?q=a%2Bb", 302, "/mail/?q=a%2Bb"},
		{"/v1/tags", 404, ""},
		{"/mailbox/v1/tags", 404, ""},
	} {
		got := send(Options{BasePath: "/mail"}, "GET "+tt.path, nil, "")
		path := cmp.Or(got.Header().Get("Location"), got.Body.String())
		if got.Code != tt.status || tt.want != "" && path != tt.want {
			t.Errorf("%s: %d %q, want %d %q", tt.path, got.Code, path, tt.status, tt.want)
		}
	}
}

func TestLogin(t *testing.T) {
	options := Options{
		BasePath:    "/mail",
		Login:       Password("admin", "sesame"),
		RouteLogins: map[string]Login{"POST /send": Password("app", "key"), "POST /open": nil},
	}
	for _, tt := range []struct {
		route, login string
		want         int
	}{
		{"GET /mail/v1/tags", "admin:sesame", 200},
		{"GET /mail/v1/tags", "admin:guess", 401},
		{"GET /mail/v1/tags", "admins:esame", 401},
		{"GET /mail/v1/tags", "", 401},
		{"GET /healthz", "", 200},
		{"GET /mail/readyz", "", 200},
		{"POST /mail/send", "app:key", 200},
		{"POST /mail/send", "admin:sesame", 401},
		{"GET /mail/send", "app:key", 401},
		{"POST /mail/open", "", 200},
	} {
		header := headers{"Authorization": "Basic " + base64.StdEncoding.EncodeToString([]byte(tt.login))}
		got := send(options, tt.route, header, "")
		asksForLogin := got.Header().Get("WWW-Authenticate") != ""
		if got.Code != tt.want || asksForLogin != (tt.want == 401) {
			t.Errorf("%s as %q: status %d, want %d", tt.route, tt.login, got.Code, tt.want)
		}
	}
}

func TestBodyIsLimited(t *testing.T) {
	for body, want := range map[string]int{"ten bytes.": 200, "one more...": 413} {
		if got := send(Options{}, "POST /", nil, body); got.Code != want {
			t.Errorf("%d bytes: status %d, want %d", len(body), got.Code, want)
		}
	}
}

func TestADevelopmentNameIsNoAllowedOrigin(t *testing.T) {
	for origin, want := range map[string]int{"https://shop.ddev.site:8026": 200, "https://other.ddev.site": 403} {
		got := send(Options{}, "GET /", headers{"Host": "shop.ddev.site:8026", "Origin": origin}, "")
		if got.Code != want {
			t.Errorf("%s: status %d, want %d", origin, got.Code, want)
		}
	}
}
