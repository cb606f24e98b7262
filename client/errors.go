package client

import (
	"cmp"
	"fmt"
	"strings"
)

// HandoffError says that catcher answered, and the mail was not as asked. Its text explains the failure in a CI log,
// and has no address, code or link in it. One of Receipt and Expectation is set.
type HandoffError struct {
	Verdict     Verdict
	Receipt     *Receipt
	Expectation *Expectation
}

func (e *HandoffError) Error() string {
	var text strings.Builder
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "\n  %s: %s", label, value)
		}
	}
	if e.Expectation != nil {
		line("messages", strings.Join(e.Expectation.MessageIDs, ", "))
		return fmt.Sprintf("%s: %s%s", e.Verdict, e.Expectation.Explanation, text.String())
	}
	r := cmp.Or(e.Receipt.Redacted, e.Receipt)
	line("inbox", r.Inbox)
	line("run", r.RunID)
	line("test", r.Test)
	if r.Attempt > 0 {
		line("attempt", fmt.Sprint(r.Attempt))
	}
	line("waited", fmt.Sprintf("%d ms", r.ElapsedMs))
	for _, seen := range r.Observed {
		line("observed "+seen.MessageID, fmt.Sprintf("%s (%s)", seen.Reason, seen.Detail))
	}
	line("see", r.RunURL)
	return fmt.Sprintf("%s: %s%s", e.Verdict, r.Explanation, text.String())
}

// UnreachableError says that catcher did not answer, so nothing is known about the mail.
type UnreachableError struct {
	URL string // without credentials
	Err error
}

func (e *UnreachableError) Error() string {
	return fmt.Sprintf("catcher is unreachable at %s (%v). Start it, or set CATCHER_URL.", e.URL, e.Err)
}

func (e *UnreachableError) Unwrap() error { return e.Err }

// RefusedError says that catcher refused the request, usually for a mistake in it.
type RefusedError struct {
	Status int    `json:"status"`
	Title  string `json:"title"`
	Name   string `json:"error"` // stable, such as "no_boundary" or "inbox_leased"
	Detail string `json:"detail"`
}

func (e *RefusedError) Error() string { return e.Name + ": " + e.Detail }
