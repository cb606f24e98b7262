package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
	"io"
	"net/http"
	"net/textproto"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/bcrypt"

	"github.com/catcher-mail/catcher/internal/certificate"
	"github.com/catcher-mail/catcher/internal/shell"
)

func setenv(t *testing.T, variables ...string) {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func basic(login string) []string {
	return []string{"Authorization", "Basic " + base64.StdEncoding.EncodeToString([]byte(login))}
}

func TestLegacySettingsFillTheConfig(t *testing.T) {
	folder := t.TempDir()
	httpAt := func(s *Config) any { return string(s.HTTP) }
	uiAt := func(s *Config) any { return string(s.uiAddress) }
	db := func(s *Config) any { return s.DB }
	for _, tt := range []struct {
		variables, flags string
		got              func(*Config) any
		want             any
	}{
		{"MP_UI_BIND_ADDR=[::]:9001", "", httpAt, "[::]:9001"},
		{"MP_UI_BIND_ADDR=:9001", "--listen :9002", httpAt, ":9002"},
		{"MP_UI_BIND_ADDR=:9001 CATCHER_HTTP=:9003", "-l :9002", httpAt, ":9003"},
		{"MP_UI_BIND_ADDR=:9001", "--http :9004 -l :9002", httpAt, ":9004"},
		{"MH_UI_BIND_ADDR=:9005 MH_API_BIND_ADDR=:9006", "", httpAt, ":9006"},
		{"MH_UI_BIND_ADDR=:9005 MH_API_BIND_ADDR=:9006", "", uiAt, ":9005"},
		{"MH_UI_BIND_ADDR=:9005 MH_API_BIND_ADDR=:9005", "", uiAt, ""},
		{"", "-ui-bind-addr=:9007 -invite-jim -jim-accept 0.5", httpAt, "127.0.0.1:8025"},
		{"", "-ui-bind-addr=:9007", uiAt, ":9007"},
		{"", "-ui-bind-addr=:8025", httpAt, ":8025"},
		{"MH_UI_BIND_ADDR=:9005", "--http :9004", uiAt, ""},
		{"MH_UI_BIND_ADDR=:9005 CATCHER_HTTP=:9004", "", uiAt, ""},
		{"MP_SMTP_BIND_ADDR=unix:/run/mail.sock:666", "", func(s *Config) any { return s.SMTP.local() }, "unix:/run/mail.sock"},
		{"", "-smtp-bind-addr :9008", func(s *Config) any { return string(s.SMTP) }, ":9008"},
		{"MP_MAX_MESSAGES=5000", "", func(s *Config) any { return int(s.MaxMessages) }, 5000},
		{"MP_MAX_MESSAGES=5000", "--max 0", func(s *Config) any { return int(s.MaxMessages) }, 0},
		{"MP_MAX_AGE=7d", "", func(s *Config) any { return time.Duration(s.MaxAge) }, 7 * 24 * time.Hour},
		{"MP_MAX_MESSAGE_SIZE=2", "", func(s *Config) any { return int(s.MaxSize) }, 2 << 20},
		{"MP_MAX_MESSAGE_SIZE=0", "", func(s *Config) any { return int(s.MaxSize) }, 1 << 30},
		{"MH_UI_WEB_PATH=mail/", "", func(s *Config) any { return string(s.BasePath) }, "/mail"},
		{"MP_API_CORS=a.example.com,*", "", func(s *Config) any { return strings.Join(s.AllowedOrigins, " ") },
			"a.example.com *"},
		{"MP_VERBOSE=Yes", "", func(s *Config) any { return s.LogLevel.String() }, "DEBUG"},
		{"MP_VERBOSE=false", "", func(s *Config) any { return s.LogLevel.String() }, "INFO"},
		{"MP_DATA_FILE=/data/old.db MP_DATABASE=/data/mailpit.db", "", db, "/data/mailpit.catcher.db"},
		{"", "-d " + folder, db, filepath.Join(folder, "catcher.db")},
		{"MH_STORAGE=memory MH_MAILDIR_PATH=/maildir", "", db, ":memory:"},
		{"", "-storage=maildir -maildir-path=/maildir", db, "/maildir/catcher.db"},
	} {
		t.Run(tt.variables+" "+tt.flags, func(t *testing.T) {
			setenv(t, strings.Fields(tt.variables)...)
			var parsed commands
			if _, err := parse(&parsed, &shell.Console{}, strings.Fields(tt.flags)); err != nil {
				t.Fatal(err)
			}
			config, err := parsed.Serve.config()
			if err != nil {
				t.Fatal(err)
			}
			if got := tt.got(config); got != tt.want {
				t.Errorf("got %v, want %v", got, tt.want)
			}
		})
	}
}

func TestUnsupportedLegacySettingsCauseOneWarning(t *testing.T) {
	setenv(t, "MP_SMTP_RELAY_PASSWORD=secret", "MP_ENABLE_CHAOS=false", "MP_SMTP_AUTH_ACCEPT_ANY=1",
		"MH_STORAGE=mongodb")
	logs := start(t, "-invite-jim").logs.String()
	if strings.Count(logs, "WARN") != 1 ||
		!strings.Contains(logs, `names="-invite-jim MH_STORAGE MP_SMTP_RELAY_PASSWORD"`) ||
		strings.Contains(logs, "secret") {
		t.Errorf("logs: %s", logs)
	}
}

func TestLegacySecurityThatCannotBeSetUpStopsTheStart(t *testing.T) {
	for _, variable := range []string{
		"MP_UI_AUTH=secret", "MP_SMTP_AUTH=secret", "MP_POP3_AUTH=secret", "MP_SEND_API_AUTH=secret",
		"MP_UI_AUTH_FILE=" + filepath.Join(t.TempDir(), "absent"), "MH_AUTH_FILE=" + fileWith(t, "# nobody\n"),
		"MP_SMTP_AUTH_FILE=" + fileWith(t, "app:{SHA}secret"), "MP_UI_TLS_KEY=key.pem", "MP_SMTP_TLS_CERT=cert.pem",
		"MP_SMTP_REQUIRE_TLS=maybe", "MP_MAX_AGE=long",
	} {
		name, _, _ := strings.Cut(variable, "=")
		t.Run(name, func(t *testing.T) {
			setenv(t, variable)
			var said bytes.Buffer
			stopped, stop := context.WithCancel(t.Context())
			stop() // so that a start which wrongly succeeds ends at once
			code := run(&shell.Console{Ctx: stopped, Stderr: &said}, []string{"--smtp=0", "--http=0", "--db=:memory:"})
			if code == 0 || !strings.Contains(said.String(), name) || strings.Contains(said.String(), "secret") {
				t.Errorf("exit %d: %s", code, &said)
			}
		})
	}
}

func TestLegacyHTTPLogins(t *testing.T) {
	hash, _ := bcrypt.GenerateFromPassword([]byte("hashed"), bcrypt.MinCost)
	users := fileWith(t, "# testers\r\nreader:"+string(hash)+"\r\nbuyer:{SHA}W6ph5Mm5Pz8GgiULbPgzG37mj9g=\r\n")
	const list, send = "GET /api/v1/messages", "POST /api/v1/send"
	for _, tt := range []struct {
		variables    []string
		route, login string
		want         int
	}{
		{[]string{"MP_UI_AUTH=reader:one buyer:two"}, list, "buyer:two", 200},
		{[]string{"MP_UI_AUTH=reader:one buyer:two"}, "GET /v1/messages", "buyer:one", 401},
		{[]string{"MP_UI_AUTH=reader:one"}, "GET //view/latest.txt", ":", 401},
		{[]string{"MP_UI_AUTH=reader:one"}, "GET /readyz", ":", 200},
		{[]string{"MH_AUTH_FILE=" + users}, list, "reader:hashed", 200},
		{[]string{"MH_AUTH_FILE=" + users}, list, "reader:" + string(hash), 401},
		{[]string{"MP_UI_AUTH_FILE=" + users}, list, "buyer:password", 200},
		{[]string{"MP_UI_AUTH=reader:one", "CATCHER_AUTH=own:own"}, list, "reader:one", 401},
		{[]string{"MP_SEND_API_AUTH=app:key"}, send, "app:key", 400},
		{[]string{"MP_SEND_API_AUTH=app:key"}, "POST //api/v1/send", ":", 401},
		{[]string{"MP_SEND_API_AUTH=app:key"}, "POST /v1/messages", ":", 401},
		{[]string{"MP_SEND_API_AUTH=app:key", "MP_UI_AUTH=reader:one"}, list, "app:key", 401},
		{[]string{"MP_SEND_API_AUTH_ACCEPT_ANY=1", "MP_UI_AUTH=reader:one"}, send, ":", 400},
		{[]string{"MP_SEND_API_AUTH_ACCEPT_ANY=1", "CATCHER_AUTH=own:own"}, send, ":", 401},
	} {
		t.Run(tt.route, func(t *testing.T) {
			setenv(t, tt.variables...)
			c := start(t)
			c.must(tt.want, tt.route, nil, basic(tt.login)...)
			c.must(tt.want, tt.route, nil, basic(tt.login)...) // a login that passed is remembered
		})
	}
}

var anyCertificate = &tls.Config{InsecureSkipVerify: true}

func TestLegacySMTPSecurity(t *testing.T) {
	both, err := certificate.Generate(nil)
	if err != nil {
		t.Fatal(err)
	}
	pem := fileWith(t, string(both))
	files := "MP_SMTP_TLS_CERT=" + pem + " MP_SMTP_TLS_KEY=" + pem
	generated := "MP_SMTP_TLS_CERT=sans:mail MP_SMTP_TLS_KEY=sans:mail"
	for _, tt := range []struct {
		variables, password string
		startTLS, accepted  bool
	}{
		{"MP_SMTP_AUTH=app:key", "", false, false},
		{"MP_SMTP_AUTH=app:key", "wrong", false, false},
		{"MP_SMTP_AUTH=app:key", "key", false, true},
		{files, "", false, true},
		{files, "", true, true},
		{generated + " MP_SMTP_REQUIRE_STARTTLS=1", "", false, false},
		{generated + " MP_SMTP_REQUIRE_STARTTLS=1", "", true, true},
		{generated + " MP_SMTP_AUTH=app:key", "key", false, false},
		{generated + " MP_SMTP_AUTH=app:key", "key", true, true},
		{generated + " MP_SMTP_AUTH=app:key MP_SMTP_AUTH_ALLOW_INSECURE=1", "key", false, true},
	} {
		t.Run(tt.variables, func(t *testing.T) {
			setenv(t, strings.Fields(tt.variables)...)
			err := startMail(start(t).bound("smtp").local(), tt.startTLS, tt.password)
			if (err == nil) != tt.accepted {
				t.Errorf("%+v: %v", tt, err)
			}
		})
	}
}

func TestLegacyTLSFromTheFirstByte(t *testing.T) {
	setenv(t, "MP_SMTP_REQUIRE_TLS=true", "MH_HOSTNAME=mail.example.com", "MP_UI_TLS_CERT=sans:mail",
		"MP_UI_TLS_KEY=sans:mail", "MP_WEBROOT=/mail")
	c := start(t)
	conn, err := tls.Dial("tcp", c.bound("smtp").local(), anyCertificate)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	greeting := make([]byte, len("220 mail.example.com"))
	if _, err := io.ReadFull(conn, greeting); string(greeting) != "220 mail.example.com" {
		t.Errorf("greeting %q, %v", greeting, err)
	}
	c.must(http.StatusBadRequest, "GET /api/v1/messages", nil) // in the clear
	setenv(t, "MP_UI_BIND_ADDR="+c.bound("http").local())
	var said bytes.Buffer
	if code := run(&shell.Console{Stderr: &said}, []string{"readyz"}); code != 0 {
		t.Errorf("readyz = %d: %s", code, &said)
	}
}

func TestViewWithADoubledSlashUnderAWebroot(t *testing.T) {
	c := start(t, "--webroot", "/mail")
	c.send("Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n<img src=cid:logo>\n--b\n"+
		"Content-Type: image/png\nContent-ID: <logo>\n\npng\n--b--\n", "reader@example.com")
	got := c.call("GET //view/latest.html", nil)
	if got.status != 200 || !strings.HasPrefix(got.text, "<img src=/mail/api/v1/message/") {
		t.Errorf("got %d %s", got.status, got.text)
	}
}

func TestLegacyPOP3Login(t *testing.T) {
	setenv(t, "MP_POP3_AUTH=reader@example.com:key", "MP_POP3_BIND_ADDR=127.0.0.1:0")
	c := start(t)
	c.send("Subject: Hi\n\nText", "buyer@example.com")
	for password, want := range map[string]string{"wrong": "-ERR", "key": "+OK 1 "} {
		conn, err := textproto.Dial("tcp", c.bound("pop3").local())
		if err != nil {
			t.Fatal(err)
		}
		reply, _ := conn.ReadLine()
		for _, command := range []string{"USER reader@example.com", "PASS " + password, "STAT"} {
			if strings.HasPrefix(reply, "+OK") && conn.PrintfLine("%s", command) == nil {
				reply, _ = conn.ReadLine()
			}
		}
		conn.Close()
		if !strings.HasPrefix(reply, want) {
			t.Errorf("with password %s: %q, want %q", password, reply, want)
		}
	}
}
