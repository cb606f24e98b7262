package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestLostAnswerIsAskedForAgain(t *testing.T) {
	for name, lose := range map[string]func(http.ResponseWriter){
		"hang-up": func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
		"502":     func(w http.ResponseWriter) { w.WriteHeader(http.StatusBadGateway) },
		"503":     func(w http.ResponseWriter) { w.WriteHeader(http.StatusServiceUnavailable) },
		"504":     func(w http.ResponseWriter) { w.WriteHeader(http.StatusGatewayTimeout) },
		"cut off": func(w http.ResponseWriter) {
			w.Header().Set("Content-Length", "99")
			w.WriteHeader(http.StatusCreated)
		},
	} {
		t.Run(name, func(t *testing.T) {
			waits := make(chan int64, 10)
			s := start(t, on("/v1/claims", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				var asked claimRequest
				body, _ := io.ReadAll(r.Body)
				_ = json.Unmarshal(body, &asked)
				r.Body = io.NopCloser(bytes.NewReader(body))
				waits <- asked.WaitMs
				if len(waits) > 1 {
					next.ServeHTTP(w, r)
					return
				}
				next.ServeHTTP(httptest.NewRecorder(), r)
				lose(w)
			}))
			s.deliver("481516")
			s.deliver("902741")
			if code := must(s.in.Code(t.Context(), ClaimOptions{})); code != "481516" {
				t.Errorf("code = %q, want that of the mail which the lost answer took", code)
			}
			first, second := <-waits, <-waits
			if first != 30_000 || second >= first {
				t.Errorf("waitMs was %d and then %d, want 30000 and then what was left", first, second)
			}
		})
	}
}

func TestSendIsNotRepeated(t *testing.T) {
	var tries atomic.Int32
	s := start(t, on("/v1/messages", func(http.ResponseWriter, *http.Request, http.Handler) {
		tries.Add(1)
		panic(http.ErrAbortHandler)
	}))
	_, err := s.Send(t.Context(), []byte("Subject: Hi\n\n"), Envelope{})
	_ = as[*UnreachableError](t, err)
	if tries.Load() != 1 {
		t.Errorf("sent %d times", tries.Load())
	}
}

func TestCancelIsNeitherUnreachableNorNoMail(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := start(t, on("/v1/claims", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		cancel()
		next.ServeHTTP(w, r)
	}))
	if _, err := s.in.Code(ctx, ClaimOptions{}); err != context.Canceled { //nolint:errorlint // it must not be wrapped
		t.Errorf("error = %v", err)
	}
}

func TestAnotherServerIsNamedAsSuch(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"404":        http.NotFound,
		"page":       func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
		"other JSON": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"ok":true}`) },
		"redirect":   func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) },
	} {
		server := httptest.NewServer(answer)
		c := must(New(Options{URL: server.URL}))
		_, inboxErr := c.Inbox(t.Context(), InboxOptions{})
		_, claimErr := c.Claim(t.Context(), ClaimOptions{})
		_, listErr := c.List(t.Context(), ListOptions{})
		for _, err := range []error{inboxErr, claimErr, listErr} {
			if as[*RefusedError](t, err).Name != "not_catcher" {
				t.Errorf("%s: %v", name, err)
			}
		}
		server.Close()
	}
}

// These run on a fake clock, which a real socket would stop.
func TestUnreachableWithinTheBudget(t *testing.T) {
	refuse := func(int) (net.Conn, error) { return nil, errors.New("connection refused") }
	connectTo := func(serve func(net.Conn)) (net.Conn, error) {
		near, far := net.Pipe()
		go func() {
			serve(far)
			_ = far.Close()
		}()
		return near, nil
	}
	for name, tt := range map[string]struct {
		dial func(count int) (net.Conn, error)
		want time.Duration
	}{
		"never there": {refuse, 0},
		"never answers": {func(int) (net.Conn, error) {
			return connectTo(func(c net.Conn) { _, _ = io.Copy(io.Discard, c) })
		}, time.Minute + answerGrace},
		"never comes back": {func(count int) (net.Conn, error) {
			if count > 1 {
				return refuse(count)
			}
			return connectTo(func(c net.Conn) { _, _ = c.Read(make([]byte, 1)) })
		}, time.Minute + answerGrace},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dials := 0
				transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
					dials++
					return tt.dial(dials)
				}}
				began := time.Now()
				c := must(New(Options{URL: "catcher.example.com", Transport: transport}))
				_, err := c.Claim(t.Context(), ClaimOptions{Wait: time.Minute})
				_ = as[*UnreachableError](t, err)
				if time.Since(began) != tt.want {
					t.Errorf("gave up after %s, want %s", time.Since(began), tt.want)
				}
			})
		})
	}
}
