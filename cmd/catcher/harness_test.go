package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/smtp"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/catcher-mail/catcher/internal/shell"
)

// catcher is the whole program, running in this process on its own ports and database.
type catcher struct {
	*server
	t    *testing.T
	url  string
	logs *syncBuffer
	stop func()
}

// start takes flags, which override the free ports and the temporary database.
func start(t *testing.T, flags ...string) *catcher {
	t.Helper()
	var parsed commands
	args := append(
		[]string{"--smtp=127.0.0.1:0", "--http=127.0.0.1:0", "--db=" + filepath.Join(t.TempDir(), "mail.db")},
		flags...)
	if _, err := parse(&parsed, &shell.Console{Stdout: io.Discard, Stderr: io.Discard}, args); err != nil {
		t.Fatal(err)
	}
	logs := &syncBuffer{}
	config, err := parsed.Serve.config()
	if err != nil {
		t.Fatal(err)
	}
	s, err := open(config, slog.New(slog.NewTextHandler(logs, nil)))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- s.run(ctx) }()
	c := &catcher{server: s, t: t, logs: logs, url: "http://" + s.bound("http").local() + string(config.BasePath)}
	c.stop = sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections() // one that was dialled but never used would hold up the stop
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(c.stop)
	return c
}

// send delivers a mail over SMTP.
func (c *catcher) send(mail string, to ...string) {
	c.t.Helper()
	if err := smtp.SendMail(c.bound("smtp").local(), nil, "app@example.com", to, []byte(mail)); err != nil {
		c.t.Error(err)
	}
}

// meanwhile runs something beside the test. The catcher is not stopped before it has ended.
func (c *catcher) meanwhile(do func()) {
	var running sync.WaitGroup
	running.Go(do)
	c.t.Cleanup(running.Wait)
}

type object = map[string]any

type response struct {
	status int
	header http.Header
	text   string
}

// json decodes the body as an object.
func (r response) json() (body object) {
	_ = json.Unmarshal([]byte(r.text), &body)
	return body
}

// call takes a route such as "POST /v1/claims", a body (nil, a string, or a value to send as JSON), and header pairs.
func (c *catcher) call(route string, body any, headers ...string) response {
	c.t.Helper()
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, _ := json.Marshal(body)
		text = string(encoded)
		headers = append([]string{"Content-Type", "application/json"}, headers...)
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequest(method, c.url+path, strings.NewReader(text))
	if err != nil {
		c.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
		if headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Error(err)
		return response{}
	}
	defer answer.Body.Close()
	content, err := io.ReadAll(answer.Body)
	if err != nil {
		c.t.Error(err)
	}
	return response{answer.StatusCode, answer.Header, string(content)}
}

// must is call for an answer that has to have this status.
func (c *catcher) must(status int, route string, body any, headers ...string) object {
	c.t.Helper()
	got := c.call(route, body, headers...)
	if got.status != status {
		c.t.Fatalf("%s = %d %s, want %d", route, got.status, got.text, status)
	}
	return got.json()
}

type syncBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
