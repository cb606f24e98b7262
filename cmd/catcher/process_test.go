package main

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/smtp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/catcher-mail/catcher/internal/shell"
)

// TestMain lets a test run this binary as the real program.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_CATCHER") != "" {
		main()
	}
	os.Exit(m.Run())
}

// spawn starts a process that takes its settings from variables, and returns its SMTP address.
func spawn(t *testing.T, db string) (*exec.Cmd, *catcher, string) {
	t.Helper()
	process := exec.CommandContext(t.Context(), os.Args[0])
	process.Env = append(os.Environ(), "RUN_AS_CATCHER=1", "CATCHER_SMTP=0", "CATCHER_HTTP=0", "CATCHER_DB="+db,
		"CATCHER_MAX_MESSAGES=")
	stderr, err := process.StderrPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	ready := regexp.MustCompile(`smtp=(127\.0\.0\.1:\d+) http=(127\.0\.0\.1:\d+)`).FindStringSubmatch(line)
	if ready == nil {
		t.Fatalf("catcher said: %s", line)
	}
	go func() { _, _ = io.Copy(io.Discard, stderr) }()
	return process, &catcher{t: t, url: "http://" + ready[2]}, ready[1]
}

func TestAcceptedMailAndClaimsSurviveAKill(t *testing.T) {
	db := filepath.Join(t.TempDir(), "mail.db")
	process, c, smtpAddress := spawn(t, db)
	claim := object{
		"inbox":  c.must(201, "POST /v1/inboxes", object{"address": "reader@example.com"})["id"],
		"waitMs": 0,
	}
	c.must(201, "POST /v1/messages?to=reader@example.com", signInMail)
	c.must(201, "POST /v1/claims", claim)

	var mu sync.Mutex
	var senders sync.WaitGroup
	var accepted []string
	for sender := range 8 {
		senders.Go(func() {
			for i := range 1000 {
				subject := fmt.Sprint("mail ", sender, i)
				if smtp.SendMail(smtpAddress, nil, "app@example.com", []string{"load@example.com"},
					[]byte("Subject: "+subject+"\n\nbody")) != nil {
					return
				}
				mu.Lock()
				accepted = append(accepted, subject)
				if len(accepted) == 300 {
					_ = process.Process.Kill()
				}
				mu.Unlock()
			}
		})
	}
	senders.Wait()
	_ = process.Wait()

	process, c, _ = spawn(t, db)
	stored := c.subjects("q=body&limit=10000")
	lost := slices.DeleteFunc(accepted, func(subject string) bool { return slices.Contains(stored, subject) })
	if len(lost) > 0 || len(stored) < 300 {
		t.Errorf("%d stored; lost %v", len(stored), lost)
	}
	if verdict := c.must(424, "POST /v1/claims", claim)["verdict"]; verdict != "already_claimed" {
		t.Errorf("verdict = %v", verdict)
	}
	if err := process.Process.Signal(syscall.SIGTERM); err != nil {
		t.Skip("this system has no SIGTERM")
	}
	if err := process.Wait(); err != nil {
		t.Errorf("after SIGTERM: %v", err)
	}
}

func TestABadStartSaysWhatToChangeInOneLine(t *testing.T) {
	running := start(t)
	notAFolder := filepath.Join(running.config.DB, "mail.db")
	for says, flag := range map[string]string{
		"another port with --smtp":   "--smtp=" + running.bound("smtp").local(),
		"another port with --http":   "--http=" + running.bound("http").local(),
		"another catcher is using":   "--db=" + running.config.DB,
		"another file with --db":     "--db=" + notAFolder,
		"is not an address":          "--smtp=localhost",
		"is not a size":              "--max-size=big",
		"is not a duration":          "--max-age=7",
		"USER:PASSWORD":              "--auth=secret",
		"is not a domain":            "--domain=a b",
		"unknown flag --max-mesages": "--max-mesages=5",
	} {
		var stderr bytes.Buffer
		code := run(&shell.Console{Ctx: t.Context(), Stdout: io.Discard, Stderr: &stderr},
			[]string{"--smtp=0", "--http=0", "--db=:memory:", flag})
		if code == 0 || !strings.Contains(stderr.String(), says) || strings.Count(stderr.String(), "\n") != 1 ||
			strings.Contains(stderr.String(), "secret") {
			t.Errorf("%s: exit %d, %q", flag, code, stderr.String())
		}
	}
}

func TestHealthCommand(t *testing.T) {
	c := start(t, "--base-path=/mail", "--auth=a:b")
	health := func() int {
		return run(&shell.Console{Ctx: t.Context(), Stdout: io.Discard, Stderr: io.Discard},
			[]string{"health", "--http", c.bound("http").local()})
	}
	up := health()
	c.stop()
	if up != 0 || health() != 1 {
		t.Errorf("exit %d while up, %d while down", up, health())
	}
}

func TestStoppingReleasesAWaitingClaim(t *testing.T) {
	c := start(t)
	inbox := c.must(201, "POST /v1/inboxes", object{"address": "reader@example.com"})
	answered := make(chan response)
	go func() { answered <- c.call("POST /v1/claims", object{"inbox": inbox["id"], "waitMs": 600000}) }()
	for c.must(200, "GET /v1/inboxes/reader@example.com", nil)["expiresAt"] == inbox["expiresAt"] {
		continue // until the claim has begun, and so renewed the lease
	}
	c.stop()
	if got := <-answered; got.status != 503 || got.json()["error"] != "shutting_down" {
		t.Errorf("got %d %s", got.status, got.text)
	}
}

func TestTheGeneratedCertificateLastsAndCanBeTrusted(t *testing.T) {
	flags := []string{"--smtps=0", "--db=" + filepath.Join(t.TempDir(), "mail.db")}
	c := start(t, flags...)
	pem := c.call("GET /v1/certificate", nil).text
	c.stop()

	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(pem)) || strings.Contains(pem, "PRIVATE") {
		t.Fatalf("the download is %q", pem)
	}
	_, port, _ := net.SplitHostPort(start(t, flags...).bound("smtps").local())
	conn, err := tls.Dial("tcp", "127.0.0.1:"+port, &tls.Config{RootCAs: roots, ServerName: "localhost"})
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
}
