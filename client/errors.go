package client

import (
	"cmp"
	"fmt"
	"strings"
)

// HandoffError says that catcher answered, and the mail was not as asked. Its text explains the failure in a CI log,
// without the mail's codes, passwords, link paths and queries. One of Receipt and Expectation is set.
type HandoffError struct {
	Verdict     Verdict
	Receipt     *Receipt
	Expectation *Expectation

	counted Filter // the expectation's filter, which its response does not repeat
}

func (e *HandoffError) Error() string {
	var text strings.Builder
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "\n  %s: %s", label, value)
		}
	}
	if e.Expectation != nil {
		line("inbox", e.counted.Inbox)
		line("filter", e.counted.conditions())
		line("run", e.counted.Run)
		line("messages", strings.Join(e.Expectation.MessageIDs, ", "))
		return fmt.Sprintf("%s: %s%s", e.Verdict, e.Expectation.Explanation, text.String())
	}
	r := cmp.Or(e.Receipt.Redacted, e.Receipt)
	if r.InboxID != "" {
		line("inbox", fmt.Sprintf("%s (%s)", r.InboxID, r.Inbox))
	}
	line("filter", r.Filter.conditions())
	line("run", r.RunID)
	line("test", r.Test)
	if r.Attempt > 0 {
		line("attempt", fmt.Sprint(r.Attempt))
	}
	line("waited", fmt.Sprintf("%d ms", r.ElapsedMs))
	for _, seen := range r.Observed {
		line("observed "+seen.MessageID, fmt.Sprintf("%s, subject %q (%s)", seen.Reason, seen.Subject, seen.Detail))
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
