package main

import (
	"fmt"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/shell"
)

// arrivals waits for count mails, and returns "subject recipients" for all that have come, oldest first.
func (c *catcher) arrivals(count int) (mails []string) {
	c.t.Helper()
	c.must(200, "POST /v1/expectations",
		object{"since": "2000-01-01T00:00:00Z", "count": count, "settleMs": 0, "waitMs": 60_000})
	for _, m := range slices.Backward(c.must(200, "GET /v1/messages", nil)["messages"].([]any)) {
		mails = append(mails, fmt.Sprint(m.(object)["subject"], " ", m.(object)["envelope"].(object)["to"]))
	}
	return mails
}

func (c *catcher) wantArrivals(want ...string) {
	c.t.Helper()
	if got := c.arrivals(len(want)); !slices.Equal(got, want) {
		c.t.Errorf("arrivals = %q, want %q", got, want)
	}
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func TestForwardingKeepsToItsFilterAndAllowList(t *testing.T) {
	upstream, trust := startUpstream(t)
	c := start(t, trust, "--relay=smtp://ops:secret@"+string(upstream.bound("starttls")), "--relay-allow=*@example.com",
		"--relay-from=bounces@example.com", "--forward-filter=subject:invoice")
	c.send("Subject: Welcome\r\n\r\n", "reader@example.com")
	c.send("Subject: Invoice 1\r\nTo: reader@example.com\r\n\r\n", "buyer@example.org")
	c.send("Subject: Invoice 2\r\n\r\n", "buyer@example.org", "reader@example.com", `"buyer@example.org"@example.com`,
		"buyer%example.org@example.com")
	upstream.wantArrivals("Invoice 2 [reader@example.com]")
	from := upstream.must(200, "GET "+upstream.newestPath(), nil)["envelope"].(object)["from"]
	if from != "bounces@example.com" {
		t.Errorf("sender = %v", from)
	}
}

func TestARelayAloneForwardsNothing(t *testing.T) {
	upstream := start(t)
	c := start(t, "--relay="+string(upstream.bound("smtp")), "--relay-allow=*@example.com")
	c.sendSubjects("kept")
	c.must(200, "POST "+c.upload("Subject: released\r\n\r\n", "reader@example.com")+"/release", nil)
	c.stop()
	upstream.wantArrivals("released [reader@example.com]")
}

func TestForwardingRetriesOnlyWhatWasPutOff(t *testing.T) {
	upstream := start(t)
	for _, rule := range []object{
		{"to": "busy@example.com", "reply": 451, "times": 2}, {"to": "gone@example.com", "reply": 550},
		{"run": "spam", "reply": 554},
		{"run": "cut", "drop": true, "times": 1}, {"run": "cut", "reply": 452, "times": 1},
		{"to": "login@example.com", "reply": 530, "times": 1},
	} {
		upstream.must(201, "POST /v1/faults", rule)
	}
	c := start(t, "--relay="+string(upstream.bound("smtp")), "--relay-allow=*@example.com", "--forward")
	c.send("Subject: mixed\r\n\r\n", "busy@example.com", "gone@example.com", "reader@example.com")
	c.send("Subject: nobody\r\n\r\n", "gone@example.com")
	c.send("Subject: [run:spam]\r\n\r\n", "reader@example.com")
	c.send("Subject: [run:cut]\r\n\r\n", "reader@example.com")
	c.send("Subject: last\r\n\r\n", "login@example.com")
	upstream.wantArrivals("mixed [reader@example.com]", "mixed [busy@example.com]", "[run:cut] [reader@example.com]",
		"last [login@example.com]")
	c.stop()
	got := fmt.Sprint(c.forwards.Delivered.Load(), c.forwards.Failed.Load(), c.forwards.Dropped.Load())
	if got != "3 5 2" {
		t.Errorf("delivered, failed, dropped = %s, want 3 5 2", got)
	}
	if logs := c.logs.String(); strings.Count(logs, "g***@example.com") != 2 || !strings.Contains(logs, "554") ||
		strings.Contains(logs, "gone@") {
		t.Errorf("the log should tell of each refusal once, with addresses masked: %s", logs)
	}
}

func TestAForwardingBacklogSurvivesARestart(t *testing.T) {
	server := freeAddress(t)
	flags := []string{
		"--db=" + filepath.Join(t.TempDir(), "mail.db"),
		"--relay=" + server,
		"--relay-allow=*@example.com",
		"--forward",
	}
	c := start(t, flags...)
	c.sendSubjects("one", "two")
	c.stop()
	c = start(t, flags...)
	upstream := start(t, "--smtp="+server)
	upstream.arrivals(2)
	c.stop()
	start(t, flags...).sendSubjects("three")
	upstream.wantArrivals("one [reader@example.com]", "two [reader@example.com]", "three [reader@example.com]")
}

func TestForwardingLoopsStop(t *testing.T) {
	for size := 1; size <= 3; size++ {
		t.Run(fmt.Sprint("ring of ", size), func(t *testing.T) {
			var addresses []string
			for range size {
				addresses = append(addresses, freeAddress(t))
			}
			var ring []*catcher
			for i, address := range addresses {
				ring = append(
					ring,
					start(t, "--smtp="+address, "--relay="+addresses[(i+1)%size], "--relay-allow=*@example.com",
						"--forward"),
				)
			}
			// Mail goes in order, so a second lap of the first would be back before the second is.
			var want []string
			for _, subject := range []string{"first", "second"} {
				ring[0].sendSubjects(subject)
				want = append(want, subject+" [reader@example.com]", subject+" [reader@example.com]")
				ring[0].wantArrivals(want...)
			}
		})
	}
}

func TestBadSettingsForPassingMailOnAreRefused(t *testing.T) {
	const server, allow = "--relay=smtp://ops:hunter2@127.0.0.1:1", "--relay-allow=*@example.com"
	for _, tt := range []struct {
		says  string
		flags []string
	}{
		{"needs --relay-allow", []string{server}},
		{"needs --relay-allow", []string{server, "--relay-allow= "}},
		{`"*" is neither`, []string{server, "--relay-allow=*"}},
		{"percent-encoded", []string{"--relay=smtp://ops:hunter2/x@127.0.0.1:1", allow}},
		{"--relay-from", []string{server, allow, "--relay-from=nobody"}},
		{"no PEM certificate", []string{server, allow, "--relay-ca=main.go"}},
		{"name it with --relay", []string{"--forward"}},
		{"is:odd is unknown", []string{server, allow, "--forward-filter=is:odd"}},
		{"would match all mail", []string{server, allow, "--forward-filter=subject:"}},
		{"give URLs", []string{"--webhook=127.0.0.1:1/hunter2"}},
		{"whsec_", []string{"--webhook=http://127.0.0.1:1", "--webhook-secret=hunter2"}},
	} {
		var said strings.Builder
		code := run(&shell.Console{Ctx: t.Context(), Stdout: io.Discard, Stderr: &said},
			append([]string{"--smtp=0", "--http=0", "--db=:memory:"}, tt.flags...))
		if code == 0 || !strings.Contains(said.String(), tt.says) || strings.Contains(said.String(), "hunter2") {
			t.Errorf("%v: exit %d, %q; want %q and no secret", tt.flags, code, said.String(), tt.says)
		}
	}
}
