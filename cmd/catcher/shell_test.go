package main

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/shell"
)

type shellResult struct {
	exit           int
	stdout, stderr string
}

func (c *catcher) shell(stdin string, args ...string) shellResult {
	var stdout, stderr strings.Builder
	exit := run(&shell.Console{Ctx: c.t.Context(), Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr},
		append(args, "--url", c.url))
	return shellResult{exit, stdout.String(), stderr.String()}
}

// prints runs a command that must succeed, and returns its output without the last line end.
func (c *catcher) prints(args ...string) string {
	c.t.Helper()
	got := c.shell("", args...)
	if got.exit != 0 || got.stderr != "" {
		c.t.Fatalf("catcher %q: %+v", args, got)
	}
	return strings.TrimSuffix(got.stdout, "\n")
}

func TestShellPrintsJustTheValue(t *testing.T) {
	c := start(t, "--auth=reader:p@ss", "--base-path=/mail")
	c.url = strings.Replace(c.url, "//", "//reader:p%40ss@", 1) + "/"
	address := c.prints("inbox", "--label", "new buyer")
	c.send(verifyMail("111222"), address)
	c.prints("trigger", address)
	for _, code := range []string{"481516", "902741", "573920"} {
		c.send(verifyMail(code), address)
	}
	c.prints("expect", "3", "--inbox", address, "--settle", "0")
	if got := c.prints("code", "--inbox", address, "--length", "6"); got != "481516" {
		t.Errorf("code = %q", got)
	}
	got := c.prints("link", "--inbox", address, "--pick", "newest", "--link-host", "app.example.com")
	if got != "https://app.example.com/verify?token=t573920&next=home" {
		t.Errorf("link = %q", got)
	}
	var receipt object
	if err := json.Unmarshal([]byte(c.prints("claim", "--inbox", address, "--wait", "5")), &receipt); err != nil {
		t.Fatal(err)
	}
	if test, has := receipt["test"]; receipt["code"] != "902741" || receipt["redacted"] != nil || !has || test != nil {
		t.Errorf("receipt = %v, want it as the API returns it", receipt)
	}
	c.prints("release", address)
	c.prints("release", "--inbox", address)
}

func TestShellExitCodes(t *testing.T) {
	c := start(t)
	address := c.prints("inbox")
	c.send(verifyMail("481516"), address)
	for _, tt := range []struct {
		args           string
		exit           int
		stdout, stderr string
	}{
		{"code --inbox IN --wait 0 --subject invoice", 1, "", "filter_mismatch: 1 mail came"},
		{"link --inbox IN --wait 10ms --host other.example.com", 1, "", "extraction_failed"},
		{"claim --inbox IN --wait 0 --code-length 8", 1, `"481516"`, "extraction_failed"},
		{"claim --inbox IN --wait 0 --code-length 8 --redacted", 1, `***@inbox.example.com"`, "extraction_failed"},
		{"expect 0 --inbox IN --wait 1m", 1, "", "too_many"},
		{"expect --count 2 --inbox IN --wait 0 --json", 1, `"count": 1`, "too_few"},
		{"expect 0 --inbox IN", 2, "", "how long"},
		{"expect --inbox IN", 2, "", "how many"},
		{"code", 2, "", "add --inbox"},
		{"code --inbox IN --wait soon", 2, "", "not a duration"},
		{"code --inbox IN --wait 11m", 2, "", "600000"},
		{"code --inbox= --since 2020-01-01T00:00:00Z", 2, "", "--inbox is empty"},
		{"code --inbox nobody@example.com", 2, "", "unknown_inbox"},
		{"inbox --address IN", 2, "", "inbox_leased"},
		{"trigger", 2, "", "name one inbox"},
		{"send missing.eml", 2, "", "missing.eml"},
		{"send -", 2, "", "empty_mail"},
		{"report absent", 2, "", "unknown_run"},
	} {
		got := c.shell("", strings.Fields(strings.ReplaceAll(tt.args, "IN", address))...)
		if got.exit != tt.exit || !strings.Contains(got.stdout, tt.stdout) || tt.stdout == "" && got.stdout != "" ||
			!strings.Contains(got.stderr, tt.stderr) {
			t.Errorf("catcher %s: %+v, want exit %d, %q and %q", tt.args, got, tt.exit, tt.stdout, tt.stderr)
		}
		if strings.Contains(got.stderr, "481516") {
			t.Errorf("catcher %s logs the code: %s", tt.args, got.stderr)
		}
	}

	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	exit := run(&shell.Console{Ctx: interrupted, Stdout: &syncBuffer{}, Stderr: &syncBuffer{}},
		[]string{"code", "--inbox", address, "--url", c.url})
	if exit != 130 {
		t.Errorf("exit = %d after an interrupt, want 130", exit)
	}
	c.stop()
	plain := c.url
	c.url = strings.Replace(c.url, "//", "//reader:hunter2@", 1)
	got := c.shell("", "code", "--inbox", address, "--wait", "10m")
	if got.exit != 3 || !strings.Contains(got.stderr, "unreachable at "+plain) ||
		strings.Contains(got.stderr, "hunter2") {
		t.Errorf("without a server: %+v", got)
	}
}

func TestShellVariablesNeverNarrow(t *testing.T) {
	c := start(t)
	outside := c.prints("inbox")
	c.send(verifyMail("111222"), "reader@example.com")
	c.send(verifyMail("481516"), outside)
	for name, value := range map[string]string{"RUN": "nightly", "SUBJECT": "invoice", "INBOX": "nobody@example.com",
		"WAIT": "soon"} {
		t.Setenv("CATCHER_"+name, value)
	}
	if got := c.prints("list"); strings.Count(got, "Verify your email") != 2 {
		t.Errorf("list = %q, want both mails", got)
	}
	if got := c.prints("list", "--run", "nightly"); got != "" {
		t.Errorf("list --run = %q, want no mail", got)
	}
	got := c.prints("code", "--to", "reader@example.com", "--since", "2020-01-01T00:00:00Z", "--wait", "0")
	if got != "111222" {
		t.Errorf("code without an inbox = %q", got)
	}
	c.prints("code", "--inbox", outside, "--wait", "0")
	if got := c.prints("report"); !strings.Contains(got, "Run nightly\nClaims: 1 passed, 0 failed") {
		t.Errorf("report = %q", got)
	}
	if got := c.prints("inbox", "--json"); !strings.Contains(got, `"runId": "nightly"`) {
		t.Errorf("inbox = %s", got)
	}
}

func TestShellKeepsMailTextAsText(t *testing.T) {
	c := start(t)
	address := c.prints("inbox", "--run", "nightly")
	c.send("Subject: =?utf-8?q?a=1B[2J=C2=9Bb=0Ac=E2=80=AE_=60_|_<b>@all</b>?=\r\n\r\nHello\r\n", address)
	outputs := []string{
		c.shell("", "code", "--inbox", address, "--wait", "0").stderr,
		c.prints("claim", "--inbox", address, "--test", "one\ttwo\x1b[0m"),
		c.prints("list"),
		c.prints("list", "--json"),
		c.prints("report", "nightly"),
		c.prints("report", "nightly", "--json"),
		c.prints("report", "nightly", "--format", "markdown"),
	}
	for _, output := range outputs {
		if strings.ContainsAny(output, "\x1b\u009b\u202e") || !strings.Contains(output, "[2J") {
			t.Errorf("output = %q, want the subject without its control characters", output)
		}
	}
	rows := strings.Split(outputs[len(outputs)-1], "\n")
	if last := rows[len(rows)-1]; strings.Count(last, "|") != 6 || !strings.Contains(last, "| `` a") ||
		!strings.HasSuffix(last, " `` |") {
		t.Errorf("row = %q, want five cells, the subject in a code span", last)
	}
}

func TestSendTakesFilesAsTheyAreSaved(t *testing.T) {
	c := start(t)
	mail := "To: reader@example.com\r\n" + verifyMail("481516")
	for name, content := range map[string]string{
		"CRLF": mail, "LF": strings.ReplaceAll(mail, "\r", ""), "BOM": "\uFEFF" + mail,
		"mbox": "From app@example.com Sat Jan  2 15:04:05 2027\n" + strings.ReplaceAll(mail, "\r", ""),
	} {
		file := filepath.Join(t.TempDir(), "mail.eml")
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		id := c.prints("send", file)
		if got := c.call("GET /v1/messages/"+id+"/raw", nil).text; got != content {
			t.Errorf("%s: stored %q", name, got)
		}
		got := c.prints("code", "--to=reader@example.com", "--from=app@", "--subject=Verify",
			"--since=2020-01-01T00:00:00Z", "--wait=0")
		if got != "481516" {
			t.Errorf("%s: code = %q", name, got)
		}
	}
	got := c.shell(verifyMail("481516"), "send", "-")
	if got.exit != 0 || !strings.Contains(got.stderr, "no recipient") {
		t.Errorf("a mail for nobody: %+v", got)
	}
	id := strings.TrimSpace(
		c.shell(mail, "send", "-", "--to", "buyer+a@example.com", "--to", "seller@example.com").stdout,
	)
	if got := c.must(http.StatusOK, "GET /v1/messages/"+id, nil)["envelope"].(object)["to"].([]any); len(got) != 2 ||
		got[0] != "buyer+a@example.com" {
		t.Errorf("recipients = %v", got)
	}
}
