package shell

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/client"
)

func TestMailCannotControlTheTerminal(t *testing.T) {
	if got := printable("a\x1b[2J\tb\u202ec\u0085é"); got != "a [2J b c é" {
		t.Errorf("printable = %q", got)
	}
	if got := (commandError{errors.New("one\x1b\ntwo")}).Error(); got != "one \ntwo" {
		t.Errorf("error = %q", got)
	}
	var out strings.Builder
	if err := printJSON(&out, []byte("{\"a\":\"\u009bé\u202e\"}")); err != nil {
		t.Fatal(err)
	}
	if want := "{\n  \"a\": \"\\u009bé\\u202e\"\n}\n"; out.String() != want {
		t.Errorf("printJSON = %q, want %q", out.String(), want)
	}
}

func TestMarkdownReportListsFailuresFirstAndKeepsTextAsText(t *testing.T) {
	report := &client.Report{
		ID:           "ci_7",
		MessageCount: 1,
		Receipts: []client.Receipt{
			{Verdict: client.Claimed, Test: "a|b", Subject: "`code` @all", ElapsedMs: 3},
			{Verdict: client.NoDelivery, Test: "reset", Attempt: 2, Explanation: "No mail."},
		},
	}
	want := strings.Join([]string{
		`### Run ci\_7`,
		"",
		"- Claims: 1 passed, 1 failed",
		"- Mails: 1",
		"- Latency: p50 0 ms, p95 0 ms, max 0 ms",
		"",
		"| Verdict | Test | Inbox | Waited | Subject or explanation |",
		"|---|---|---|---|---|",
		"| `no_delivery` | `reset (attempt 2)` |  | `0 ms` | `No mail.` |",
		"| `claimed` | `a¦b` |  | `3 ms` | `` `code` @all `` |",
		"",
	}, "\n")
	if got := reportMarkdown(newReportView(report)); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestWaitFlag(t *testing.T) {
	const refused = 0
	for text, want := range map[string]time.Duration{
		"30s": 30 * time.Second, "1.5": 1500 * time.Millisecond, "2 M": 2 * time.Minute, "0": client.NoWait,
		"-1s": refused, "soon": refused, "": refused,
	} {
		var got Wait
		err := got.UnmarshalText([]byte(text))
		if time.Duration(got) != want || (err != nil) != (want == refused) {
			t.Errorf("%q = %s, %v; want %s", text, time.Duration(got), err, want)
		}
	}
}
