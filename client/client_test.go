package client

import (
	"context"
	"go/build"
	"strings"
	"testing"
	"time"
)

func TestVerbs(t *testing.T) {
	s, ctx := start(t, nil), t.Context()
	s.deliver("111222")
	if err := s.in.Trigger(ctx); err != nil {
		t.Fatal(err)
	}
	s.deliver("481516")
	first := must(s.in.List(ctx, ListOptions{}))
	s.deliver("902741")
	later := must(s.in.List(ctx, ListOptions{Filter: Filter{After: first.Cursor}})).Messages
	if len(later) != 1 || later[0].Code != "902741" {
		t.Errorf("later mail = %+v", later)
	}
	if code := must(s.in.Code(ctx, ClaimOptions{})); code != "481516" {
		t.Errorf("code = %q", code)
	}
	receipt := must(s.in.Claim(ctx, ClaimOptions{}))
	if err := s.Unclaim(ctx, receipt.ClaimID); err != nil {
		t.Error(err)
	}
	if link := must(s.in.Link(ctx, ClaimOptions{})); link != "https://app.example.com/in?token=902741" {
		t.Errorf("link = %q", link)
	}
	if m := must(s.Message(ctx, receipt.MessageID)); !strings.HasPrefix(m.Text, "Your code is 902741") {
		t.Errorf("text = %q", m.Text)
	}
	must(s.in.ExpectCount(ctx, 2, ExpectOptions{Settle: NoWait}))
	if _, err := s.in.ExpectCount(ctx, 1, ExpectOptions{}); as[*HandoffError](t, err).Verdict != TooMany {
		t.Error(err)
	}
	if report := must(s.Report(ctx, "nightly")); len(report.Receipts) != 3 {
		t.Errorf("the run has %d receipts, want 3", len(report.Receipts))
	}
	for range 2 {
		if err := s.in.Release(ctx); err != nil {
			t.Error(err)
		}
	}
	if err := s.in.Renew(ctx); as[*RefusedError](t, err).Name != "lease_ended" {
		t.Error(err)
	}
}

func TestFailureStandsAloneInALog(t *testing.T) {
	s := start(t, nil)
	s.deliver("481516")
	receipt, err := s.in.Claim(t.Context(), ClaimOptions{
		Filter: Filter{Subject: "your code"}, Code: &CodeSpec{Length: 8}, Wait: NoWait,
	})
	text := as[*HandoffError](t, err).Error()
	for _, want := range []string{
		"extraction_failed: The mail", "inbox: " + s.in.ID, `filter: subject="your code"`, "run: nightly",
		receipt.Observed[0].MessageID + ": extraction_failed", s.URL() + "/runs/nightly",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
	if strings.Contains(text, "481516") || strings.Contains(text, s.in.Address) {
		t.Errorf("a code or address in:\n%s", text)
	}

	_, err = s.in.ExpectCount(t.Context(), 0, ExpectOptions{Wait: NoWait})
	text = as[*HandoffError](t, err).Error()
	namesBoth := strings.Contains(text, "inbox: "+s.in.ID) && strings.Contains(text, "is your code")
	if !namesBoth || strings.Contains(text, "481516") {
		t.Errorf("want the inbox's ID and the subject without its code in:\n%s", text)
	}
}

func TestVerdictComesBeforeTheDeadline(t *testing.T) {
	s := start(t, nil)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	if _, err := s.in.Code(ctx, ClaimOptions{}); as[*HandoffError](t, err).Verdict != NoDelivery {
		t.Error(err)
	}
}

func TestURL(t *testing.T) {
	for given, want := range map[string]string{
		"":                                 DefaultURL,
		" catcher:8025/ \r":                "http://catcher:8025",
		"HTTPS://a:s3cret@example.com/m/":  "https://example.com/m",
		"http://a:s3@cret@[::1]:8025/#top": "http://[::1]:8025",
		"http://a:s3/cret@example.com":     "",
		"http://a:53#cret@example.com":     "",
		"smtp://a:s3cret@example.com":      "",
		"http://":                          "",
	} {
		t.Setenv("CATCHER_URL", given)
		c, err := New(Options{})
		if err == nil && c.URL() != want {
			t.Errorf("%q: URL = %q, want %q", given, c.URL(), want)
		}
		if err != nil && (want != "" || strings.Contains(err.Error(), "cret")) {
			t.Errorf("%q: error %v", given, err)
		}
	}
}

func TestImportsOnlyTheStandardLibrary(t *testing.T) {
	for _, path := range must(build.ImportDir(".", 0)).Imports {
		if first, _, _ := strings.Cut(path, "/"); strings.Contains(first, ".") {
			t.Errorf("the client imports %s", path)
		}
	}
}
