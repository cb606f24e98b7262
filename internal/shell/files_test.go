package shell

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// answerWith replaces the session's catcher with another server.
func (s *session) answerWith(handler http.HandlerFunc) {
	s.server = httptest.NewServer(handler)
	s.t.Cleanup(s.server.Close)
}

func TestExportWritesEachMailAsItCame(t *testing.T) {
	s := newSession(t)
	const count = 205 // more than a page
	mail := func(n int) string { return fmt.Sprintf("Subject: ../../mail %d\r\n\r\n\xff\n", n) }
	for n := range count {
		s.must(mail(n), "send", "-", "--to", reader)
	}
	s.must(signInMail, "send", "-", "--to", "other@example.com")
	folder := filepath.Join(t.TempDir(), "new", "mail")

	paths := strings.Split(s.must("", "export", folder, "--to", reader), "\n")
	if len(paths) != count || paths[0] != filepath.Join(folder, "000001.eml") {
		t.Fatalf("%d paths, the first %s", len(paths), paths[0])
	}
	for n, path := range paths {
		if got := readText(t, path); got != mail(n) {
			t.Errorf("%s = %q, want %q", path, got, mail(n))
		}
	}
	if got := s.run("", "export", folder); got.exitCode != ExitUsage || !strings.Contains(got.stderr, "already") {
		t.Errorf("a second export: %+v", got)
	}
}

func TestExportTakesNoPathFromTheServer(t *testing.T) {
	s := newSession(t)
	s.answerWith(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/raw") { // both the list and the mail
			fmt.Fprint(w, `{"cursor": "c", "messages": [{"id": "../outside"}], "id": "../outside"}`)
			return
		}
		w.Header().Set("Content-Type", "message/rfc822")
		w.Header().Set("Content-Disposition", `attachment; filename="../outside.eml"`)
		fmt.Fprint(w, signInMail)
	})
	folder := t.TempDir()
	if got := s.must("", "export", folder); got != filepath.Join(folder, "000001.eml") || readText(t, got) != signInMail {
		t.Errorf("export wrote %s", got)
	}
}

func TestAFailedBackupKeepsTheOldFile(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"a login page": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Log in</html>") },
		"cut off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/vnd.sqlite3")
			w.Header().Set("Content-Length", "4096")
			fmt.Fprint(w, "SQLite format 3")
		},
	} {
		s := newSession(t)
		folder := t.TempDir()
		file := filepath.Join(folder, "mail.db")
		s.must("", "backup", file)
		whole := readText(t, file)

		s.answerWith(handler)
		got := s.run("", "backup", file)
		entries, _ := os.ReadDir(folder)
		if got.exitCode == 0 || readText(t, file) != whole || len(entries) != 1 {
			t.Errorf("%s: %+v, and the folder holds %v", name, got, entries)
		}
	}
}

func TestShowPrintsTheNewestAndClaimsNothing(t *testing.T) {
	s := newSession(t)
	var empty struct{ Cursor string }
	if err := json.Unmarshal([]byte(s.must("", "list", "--json")), &empty); err != nil {
		t.Fatal(err)
	}
	older := s.must(signInMail, "send", "-", "--to", reader)
	s.must("Subject: Welcome\n\none\x1b[2J\r\n\ttwo", "send", "-", "--to", "other@example.com")

	for args, want := range map[string]string{
		"show":                         "\n\none [2J\n\ttwo",
		"show --after " + empty.Cursor: "Subject: Welcome\n",
		"show --since 5m":              "Subject: Welcome\n",
		"show --to " + reader:          "\nCode: 481516\nLink: " + signInLink + "\n",
		"show " + older:                "\n\nYour code is 481516\n",
		"show --json " + older:         `"subject": "Sign in"`,
	} {
		if got := s.must("", strings.Fields(args)...); !strings.Contains(got, want) {
			t.Errorf("%s = %q, want %q in it", args, got, want)
		}
	}
	if got := s.run("", "show", ""); got.exitCode != ExitUsage {
		t.Errorf("an empty ID: %+v", got)
	}
	if got := s.must("", "code", "--to", reader, "--since", "5m ago", "--wait", "0"); got != "481516" {
		t.Errorf("code = %q", got)
	}
}

func TestSinceCountsBackFromTheServersClock(t *testing.T) {
	s := newSession(t)
	s.answerWith(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"cursor": "c", "now": "2020-01-02T15:04:05.250Z", "since": %q}`, r.URL.Query().Get("since"))
	})
	for since, want := range map[string]string{
		"5m": "2020-01-02T14:59:05.25Z", "-1h": "2020-01-02T14:04:05.25Z", "1798902245": "1798902245",
	} {
		if got := s.must("", "list", "--json", "--since="+since); !strings.Contains(got, `"since": "`+want+`"`) {
			t.Errorf("--since %s asked for %s, want %s", since, got, want)
		}
	}
}
