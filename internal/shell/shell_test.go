package shell

import (
	"context"
	"errors"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

// session runs commands against the real API on an empty database.
type session struct {
	t      *testing.T
	ctx    context.Context
	server *httptest.Server
}

func newSession(t *testing.T) *session {
	t.Setenv("CATCHER_RUN", "nightly")
	server := httptest.NewServer(api.New(servicetest.New(t), api.Options{}))
	t.Cleanup(server.Close)
	return &session{t: t, ctx: t.Context(), server: server}
}

type result struct {
	stdout   string
	stderr   string // with the error's text
	exitCode int
}

func (s *session) run(stdin string, args ...string) result {
	var commands struct {
		Inbox   Inbox   `cmd:""`
		Trigger Trigger `cmd:""`
		Release Release `cmd:""`
		Code    Code    `cmd:""`
		Link    Link    `cmd:""`
		Claim   Claim   `cmd:""`
		Expect  Expect  `cmd:""`
		List    List    `cmd:""`
		Send    Send    `cmd:""`
		Check   Check   `cmd:""`
		Report  Report  `cmd:""`
		Show    Show    `cmd:""`
		Export  Export  `cmd:""`
		Backup  Backup  `cmd:""`
	}
	command, err := kong.Must(&commands).Parse(append(args, "--url", s.server.URL))
	if err != nil {
		return result{stderr: err.Error(), exitCode: ExitUsage}
	}
	var stdout, stderr strings.Builder
	err = command.Run(&Console{Ctx: s.ctx, Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr})
	if err == nil {
		return result{stdout: stdout.String(), stderr: stderr.String()}
	}
	withCode, ok := errors.AsType[commandError](err)
	if !ok {
		s.t.Fatalf("%v: the error has no exit code: %v", args, err)
	}
	return result{stdout.String(), stderr.String() + err.Error(), withCode.ExitCode()}
}

// must returns the output of a command that has to succeed.
func (s *session) must(stdin string, args ...string) string {
	s.t.Helper()
	got := s.run(stdin, args...)
	if got.exitCode != 0 {
		s.t.Fatalf("%v: %+v", args, got)
	}
	return strings.TrimSuffix(got.stdout, "\n")
}

const (
	reader     = "reader@example.com"
	signInLink = "https://app.example.com/in?token=k3j9x2m8&next=home"
	signInMail = "From: app@example.com\nSubject: Sign in\n\nYour code is 481516\n\nOr sign in: " + signInLink + "\n"
)

// Each command runs on an inbox that holds one sign-in mail.
func TestCommands(t *testing.T) {
	for _, tt := range []struct {
		args           string
		exitCode       int
		stdout, stderr string // a part of each
		hidden         string // in neither
	}{
		{args: "code --inbox " + reader, stdout: "481516\n"},
		{args: "link --inbox " + reader, stdout: signInLink + "\n"},
		{args: "claim --inbox " + reader, stdout: `"` + signInLink + `"`, hidden: "redacted"},
		{args: "claim --redacted --inbox " + reader, stdout: `"verdict": "claimed"`, hidden: "481516"},
		{args: "list", stdout: "\tapp@example.com\t" + reader + "\tSign in\n"},
		{args: "expect 1 --settle 0 --json --inbox " + reader, stdout: `"verdict": "met"`},
		{args: "inbox --json", stdout: `"runId": "nightly"`},
		{args: "inbox --domain corp.example.org", stdout: "@corp.example.org\n"},
		{args: "report", stdout: "Claims: 0 passed, 0 failed\nMails: 1\n"},
		{args: "check --fail-on never --inbox " + reader, stdout: "1 mail checked"},

		{args: "code --length 8 --wait 0 --inbox " + reader, exitCode: 1, stderr: "extraction_failed", hidden: "481516"},
		{args: "claim --subject invoice --wait 0 --inbox " + reader, exitCode: 1, stdout: `"filter_mismatch"`},
		{args: "expect 2 --wait 0 --inbox " + reader, exitCode: 1, stderr: "too_few"},
		{args: "check --subject invoice", exitCode: 1, stderr: "nothing was checked"},

		{args: "code --wait 0", exitCode: 2, stderr: "In the shell: add --inbox"},
		{args: "code --inbox=", exitCode: 2, stderr: "--inbox is empty"},
		{args: "inbox --address=", exitCode: 2, stderr: "--address is empty"},
		{args: "code --wait soon", exitCode: 2, stderr: "is not a duration"},
		{args: "inbox --address " + reader, exitCode: 2, stderr: "In the shell: queue with --wait"},
		{args: "expect 1 --count 1 --inbox " + reader, exitCode: 2, stderr: "say once"},
		{args: "show --subject invoice", exitCode: 1, stderr: "no mail matches"},
		{args: "show " + reader, exitCode: 2, stderr: "catcher show --to"},
		{args: "show latest", exitCode: 2, stderr: "catcher show alone"},
		{args: "list --since yesterday", exitCode: 2, stderr: "5m"},
		{args: "backup .", exitCode: 2, stderr: "not a regular file"},
		{args: "trigger", exitCode: 2, stderr: "name one inbox"},
		{args: "check --ignore nonsense", exitCode: 2, stderr: `no rule "nonsense"`},
	} {
		t.Run(tt.args, func(t *testing.T) {
			s := newSession(t)
			s.must("", "inbox", "--address", reader)
			s.must(signInMail, "send", "-", "--to", reader)

			got := s.run("", strings.Fields(tt.args)...)
			hasOutput := strings.Contains(got.stdout, tt.stdout) && strings.Contains(got.stderr, tt.stderr)
			if got.exitCode != tt.exitCode || !hasOutput {
				t.Errorf("got %+v, want %+v", got, tt)
			}
			if tt.hidden != "" && strings.Contains(got.stdout+got.stderr, tt.hidden) {
				t.Errorf("%q is in %+v", tt.hidden, got)
			}
		})
	}
}

func TestTriggerAndRelease(t *testing.T) {
	s := newSession(t)
	s.must("", "inbox", "--address", reader)
	s.must(signInMail, "send", "-", "--to", reader)
	s.must("", "trigger", reader)
	if listed := s.must("", "list", "--inbox", reader); listed != "" {
		t.Errorf("after a trigger the inbox lists %q", listed)
	}
	s.must("", "release", reader)
	s.must("", "release", "--inbox", reader) // a second release is no error
	s.must("", "inbox", "--address", reader)
}

func TestAnEndedLeaseCannotTouchTheNextOne(t *testing.T) {
	s := newSession(t)
	first := s.must("", "inbox", "--address", reader)
	s.must(signInMail, "send", "-", "--to", reader)
	s.must("", "code", "--inbox", first)
	s.must("", "release", first)
	second := s.must("", "inbox", "--address", reader)
	s.must(signInMail, "send", "-", "--to", reader)

	for _, args := range [][]string{{"code", "--inbox", first}, {"trigger", first}} {
		if got := s.run("", args...); got.exitCode != ExitUsage || !strings.Contains(got.stderr, "lease_ended") {
			t.Errorf("%v: %+v, want lease_ended", args, got)
		}
	}
	s.must("", "release", first)
	s.must("", "code", "--inbox", second, "--wait", "0")
}

func TestQuietTimeKeepsLateMailFromTheNextLease(t *testing.T) {
	for quiet, wantLate := range map[string]bool{"0": false, "1m": true} {
		s := newSession(t)
		s.must("", "release", s.must("", "inbox", "--address", reader, "--quiet", quiet))
		s.must(signInMail, "send", "-", "--to", reader)
		if isLate := strings.Contains(s.must("", "report"), "Late: "); isLate != wantLate {
			t.Errorf("with --quiet %s, late = %t", quiet, isLate)
		}
	}
}

func TestAFailureNamesTheInboxAndKeepsTheFilter(t *testing.T) {
	s := newSession(t)
	inbox := s.must("", "inbox", "--address", reader)
	s.must("Subject: Your invoice 2027-0042\n\nYour code is 481516\n", "send", "-", "--to", reader)
	got := s.run("", "code", "--inbox", reader, "--subject", "Your invoice 2027-0043", "--wait", "0").stderr
	for _, want := range []string{inbox, "2027-0042", "2027-0043"} {
		if !strings.Contains(got, want) {
			t.Errorf("the failure lacks %q:\n%s", want, got)
		}
	}
}

func TestCheckOfAFileNeedsNoServer(t *testing.T) {
	s := newSession(t)
	s.server.Close()
	const mail = "\ufeffFrom: app@example.com\nSubject: Hello {{name}}\n\nHello {{name}}\n"
	if got := s.run(mail, "check", "-"); got.exitCode != ExitFailed || !strings.Contains(got.stdout, "{{name}}") {
		t.Errorf("a mail with a placeholder: %+v", got)
	}
	if got := s.run("no header here", "check", "-"); got.exitCode != ExitUsage {
		t.Errorf("text that is not a mail: %+v", got)
	}
}

func TestUnreachableAndInterrupted(t *testing.T) {
	s := newSession(t)
	s.server.Close()
	if got := s.run("", "inbox"); got.exitCode != ExitUnreachable {
		t.Errorf("without a server: %+v", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s.ctx = ctx
	if got := s.run("", "inbox"); got.exitCode != exitInterrupted {
		t.Errorf("after an interrupt: %+v", got)
	}
}
