// Package apitest runs an HTTP handler for a test, and sends it requests.
package apitest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// socketTimeout makes a test fail, rather than hang, when a frame never arrives.
const socketTimeout = 30 * time.Second

// Server is a running handler. Its methods fail the test if a request cannot be made.
type Server struct {
	URL string
	t   testing.TB
}

// Serve runs handler on a loopback port until the test ends.
func Serve(t testing.TB, handler http.Handler) *Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &Server{URL: server.URL, t: t}
}

// Response is a response that has been read in full.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Do sends a request and does not follow redirects. route is "METHOD /path", and each header is "Name: value".
func (s *Server) Do(route, body string, headers ...string) Response {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return Response{Status: response.StatusCode, Header: response.Header, Body: string(content)}
}

// Expect is Do, and fails the test unless the response has this status.
func (s *Server) Expect(status int, route, body string, headers ...string) Response {
	s.t.Helper()
	response := s.Do(route, body, headers...)
	if response.Status != status {
		s.t.Fatalf("%s = %d %s, want %d", route, response.Status, response.Body, status)
	}
	return response
}

// JSON is Expect, and decodes the response's body as a T.
func JSON[T any](s *Server, status int, route, body string, headers ...string) T {
	s.t.Helper()
	response := s.Expect(status, route, body, headers...)
	var value T
	if err := json.Unmarshal([]byte(response.Body), &value); err != nil {
		s.t.Fatalf("%s = %s: %v", route, response.Body, err)
	}
	return value
}

// Deliver posts a mail, written with LF line ends, to the JSON API, and returns its ID. The envelope is from
// app@example.com, and to the given recipients or else those in the headers.
func (s *Server) Deliver(mail string, to ...string) string {
	s.t.Helper()
	query := url.Values{"from": {"app@example.com"}}
	if len(to) > 0 {
		query.Set("to", strings.Join(to, ","))
	}
	raw := strings.ReplaceAll(mail, "\n", "\r\n")
	return JSON[struct{ ID string }](s, http.StatusCreated, "POST /v1/messages?"+query.Encode(), raw).ID
}

// Dial opens a WebSocket, which is closed when the test ends.
func (s *Server) Dial(path string) *websocket.Conn {
	s.t.Helper()
	conn, _, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(s.URL, "http")+path, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = conn.Close() })
	if err := conn.SetReadDeadline(time.Now().Add(socketTimeout)); err != nil {
		s.t.Fatal(err)
	}
	return conn
}
