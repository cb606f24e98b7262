package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/catcher-mail/catcher/internal/sendmail"
	"github.com/catcher-mail/catcher/internal/shell"
	"github.com/catcher-mail/catcher/internal/smtp/smtptest"
)

func TestSharedRoutesFollowTheSettings(t *testing.T) {
	for _, tt := range []struct{ variables, listStart, deleted string }{
		{"MH_HOSTNAME=mx", `[{"ID"`, ""},
		{"MP_LABEL=ci", `{"total"`, "ok"},
		{"MH_HOSTNAME=mx MP_LABEL=ci", `{"total"`, ""},
	} {
		t.Run(tt.variables, func(t *testing.T) {
			setenv(t, strings.Fields(tt.variables)...)
			c := start(t)
			c.send("Subject: Hi\n\nText", "reader@example.com")
			if got := c.call("GET /api/v1/messages", nil).text; !strings.HasPrefix(got, tt.listStart) {
				t.Errorf("the list is %s", got)
			}
			if got := c.must(200, "GET /api/v2/search?kind=containing&query=app@example", nil); got["total"] != 1.0 {
				t.Errorf("a search for the envelope sender = %v", got)
			}
			if got := c.call("DELETE /api/v1/messages", nil); got.status != 200 || got.text != tt.deleted {
				t.Errorf("a delete = %d %q", got.status, got.text)
			}
		})
	}
}

func TestLegacyReleasesUseOnlyTheRelay(t *testing.T) {
	relay, other := smtptest.Start(t, nil), smtptest.Start(t, nil)
	c := start(t, "--relay=smtp://"+relay.Address, "--relay-allow=*@example.com")
	c.send("Subject: Hi\n\nText", "reader@example.com")
	const mailpit = "POST /api/v1/message/latest/release"
	mailhog := fmt.Sprintf("POST /api/v1/messages/%s/release", c.must(200, "GET /api/v1/message/latest", nil)["ID"])
	host, port, _ := net.SplitHostPort(other.Address)

	c.must(400, mailpit, object{})
	c.must(400, mailhog, object{})
	c.must(403, mailpit, object{"To": []string{"one@example.com", "stranger@example.org"}})
	c.must(403, mailhog, object{"Email": "stranger@example.org"})
	c.must(200, mailpit, object{"To": []string{"One <one@example.com>"}})
	c.must(200, mailhog, object{"Email": "two@example.com", "Host": host, "Port": port})

	if got := relay.Mails(); len(got) != 2 || got[0].To[0] != "one@example.com" || got[1].To[0] != "two@example.com" {
		t.Errorf("the relay got %v", got)
	}
	other.WantMails(t)
	if got := c.call("GET /api/v1/webui", nil).text; !strings.Contains(got, `"Enabled":true`) {
		t.Errorf("webui = %s", got)
	}
}

func TestMailpitRoutesSayWhichSettingTheyNeed(t *testing.T) {
	c := start(t)
	c.send("Subject: Hi\n\nText", "reader@example.com")
	for route, says := range map[string]string{
		"POST /api/v1/message/latest/release":   "--relay",
		"GET /api/v1/message/latest/link-check": "--check-links",
		"GET /api/v1/message/latest/sa-check":   "--spamassassin",
		"GET /api/v1/message/latest/html-check": "does not contain HTML",
	} {
		if got := c.call(route, `{"To":["one@example.com"]}`); got.status < 400 || !strings.Contains(got.text, says) {
			t.Errorf("%s = %d %s", route, got.status, got.text)
		}
	}
}

func TestMailpitChecks(t *testing.T) {
	var actionsOpened atomic.Int64
	mux := http.NewServeMux()
	mux.HandleFunc("/about", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("/verify", func(http.ResponseWriter, *http.Request) { actionsOpened.Add(1) })
	mux.HandleFunc("/checkv2", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"score":7.5,"required_score":15,"action":"no action","symbols":{"RULE":{"name":"RULE","score":7.5}}}`)
	})
	app := httptest.NewServer(mux)
	t.Cleanup(app.Close)
	c := start(t, "--check-links="+app.URL, "--rspamd="+app.URL)
	c.send(strings.ReplaceAll(`Subject: Verify your email
Content-Type: text/html

<div style="display:flex"><a href="APP/verify?token=k3J9x0aB7qLm2">Verify email</a>
<a href="APP/about">About us</a> <img src="APP/logo.png"></div>`, "APP", app.URL), "reader@example.com")

	for check, wanted := range map[string][]string{
		"link-check": {`"Errors":2`, `"Status":"OK","StatusCode":200`, `"StatusCode":404`, `"Status":"Not opened`},
		"sa-check":   {`"Score":7.5,"Rules":[{"Name":"RULE"`},
		"html-check": {`"Slug":"css-display-flex"`, `"Nodes":4`, `"Support":"yes"`, `"Platform":"windows","Family":"outlook"`},
	} {
		got := c.call("GET /api/v1/message/latest/"+check, nil).text
		for _, want := range wanted {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %s: %.500s", check, want, got)
			}
		}
	}
	if actionsOpened.Load() != 0 {
		t.Error("the link check opened the action link")
	}
}

func TestPlusTagsCanBeTurnedOff(t *testing.T) {
	setenv(t, "MP_TAGS_DISABLE=plus-addresses")
	c := start(t)
	c.send("X-Tags: kept\n\nText", "reader+news+run-ci7@example.com")
	if got := strings.TrimSpace(c.call("GET /api/v1/tags", nil).text); got != `["kept"]` {
		t.Errorf("tags = %s", got)
	}
	if got := c.must(200, "GET /v1/messages?run=ci7", nil)["messages"].([]any); len(got) != 1 {
		t.Errorf("the run has %d mails", len(got))
	}
}

func TestSMTPOnAUnixSocket(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s")
	left, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	if err != nil {
		t.Fatal(err)
	}
	left.SetUnlinkOnClose(false) // as if its server had been killed
	left.Close()

	c := start(t, "--smtp=unix:"+path+":660")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o660 {
		t.Errorf("the socket: %v, %v", info, err)
	}
	c.must(200, "GET /", nil)
	if err := sendmail.Run([]string{"-S", "unix:" + path}, "", strings.NewReader("To: a@example.com\n\nText"), nil); err != nil {
		t.Fatal(err)
	}
	c.must(200, "GET /api/v1/message/latest", nil)
	if _, err := listenOnSocket(path, 0o600); err == nil {
		t.Error("a second server took a socket that is in use")
	}
}

func TestReadyzWaitsForTheServer(t *testing.T) {
	var calls atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) <= 3 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(server.Close)
	console := &shell.Console{Ctx: t.Context(), Stdout: io.Discard, Stderr: io.Discard}
	for _, tt := range []struct {
		flags string
		exit  int
	}{{"", 1}, {"--wait --timeout 0s", 1}, {"--wait", 0}} {
		args := append([]string{"readyz", "-l", server.Listener.Addr().String()}, strings.Fields(tt.flags)...)
		if got := run(console, args); got != tt.exit {
			t.Errorf("readyz %s exits %d, want %d", tt.flags, got, tt.exit)
		}
	}
}

func TestLegacyCommands(t *testing.T) {
	for _, tt := range []struct {
		args, says string
		exit       int
	}{
		{"version --no-release-check", "catcher ", 0},
		{"bcrypt secret", "$2a$", 0},
		{"reindex mailpit.db", "nothing to do", 0},
		{"ingest -r 7 folder", "catcher send", 1},
		{"dump folder", "catcher export", 1},
	} {
		var out strings.Builder
		exit := run(&shell.Console{Stdout: &out, Stderr: &out}, strings.Fields(tt.args))
		if exit != tt.exit || !strings.Contains(out.String(), tt.says) {
			t.Errorf("%s exits %d with %q", tt.args, exit, &out)
		}
	}
}
