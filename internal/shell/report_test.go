package shell

import (
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/client"
)

func TestMarkdownFitsInAGitHubSummary(t *testing.T) {
	report := &client.Report{ID: "nightly", Late: make([]client.Late, 100_000)}
	for range 10_000 {
		report.Receipts = append(report.Receipts, client.Receipt{Verdict: client.Claimed, Subject: strings.Repeat("ü", 100)})
	}
	report.Receipts = append(report.Receipts, client.Receipt{Verdict: client.NoDelivery, Test: "the last test"})

	got := reportMarkdown(newReportView(report))
	if len(got) >= 1<<20 {
		t.Errorf("the report has %d bytes", len(got))
	}
	for _, want := range []string{"10000 passed, 1 failed", "the last test", " rows. `catcher report"} {
		if !strings.Contains(got, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}

func TestReportShowsFailedExpectations(t *testing.T) {
	s := newSession(t)
	inbox := s.must("", "inbox", "--address", reader)
	s.must(signInMail, "send", "-", "--to", reader)
	s.must("", "expect", "1", "--inbox", inbox, "--settle", "0")
	s.run("", "expect", "0", "--inbox", inbox, "--wait", "1s", "--test", "sends nothing", "--attempt", "2")

	got := s.must("", "report", "--markdown")
	row := "| `too_many` | `sends nothing (attempt 2)` | `" + inbox + "` |"
	for _, want := range []string{"Expectations: 1 met, 1 failed", row, "Sign in"} {
		if !strings.Contains(got, want) {
			t.Errorf("the report lacks %q:\n%s", want, got)
		}
	}
}
