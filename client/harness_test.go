package client

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

// stack is a client and an inbox on the real API.
type stack struct {
	*Client
	t        *testing.T
	services *service.Set
	in       *Inbox
	server   *httptest.Server
}

// A proxy stands between the client and the API.
type proxy func(w http.ResponseWriter, r *http.Request, next http.Handler)

func start(t *testing.T, between proxy) *stack {
	t.Helper()
	s := &stack{t: t, services: servicetest.New(t)}
	handler := api.New(s.services, api.Options{})
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if between == nil {
			handler.ServeHTTP(w, r)
		} else {
			between(w, r, handler)
		}
	}))
	t.Cleanup(s.server.Close)
	s.Client = must(New(Options{URL: s.server.URL, Run: "nightly"}))
	s.in = must(s.Inbox(t.Context(), InboxOptions{}))
	return s
}

// on uses a proxy for one path only.
func on(path string, p proxy) proxy {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path == path {
			p(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

func (s *stack) deliver(code string) {
	const mail = "Subject: CODE is your code\n\nYour code is CODE\n\nSign in: https://app.example.com/in?token=CODE\n"
	servicetest.Deliver(s.t, s.services, strings.ReplaceAll(mail, "CODE", code), s.in.Address)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func as[E error](t *testing.T, err error) E {
	t.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("error = %T %v, want a %T", err, err, typed)
	}
	return typed
}
