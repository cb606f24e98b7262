package mcp

import (
	"errors"
	"fmt"
	"strings"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/problem"
)

// noMailError is a wait that ended without mail.
type noMailError struct{ *handoff.Receipt }

func (e noMailError) Error() string {
	advice := "Waiting longer will not help."
	if e.Retryable {
		advice = "Trying again can help."
	}
	lead := fmt.Sprintf("%s: no email fits after %d ms. %s", e.Verdict, e.ElapsedMs, advice)
	if len(e.Observed) == 0 {
		return lead + "\n" + e.Explanation
	}
	// When mail was observed, the explanation quotes it.
	lines := []string{e.Explanation}
	for _, seen := range e.Observed {
		lines = append(lines, fmt.Sprintf("Email %s, %.200q: %s", seen.MessageID, seen.Subject, seen.Reason))
	}
	return lead + " read_email takes the ID of any email listed here.\n" + quoteUntrusted(strings.Join(lines, "\n"))
}

const alreadyCame = "For mail that has already come, call list_emails."

// explain rewrites an error for an agent. The original text points to the JSON API, and the agent has only these tools.
func (t tools) explain(err error) error {
	if _, ok := errors.AsType[noMailError](err); ok {
		return err
	}
	answer := problem.Logged(t.log, err)
	detail := answer.Detail
	switch answer.Name {
	case "no_boundary":
		detail = "Pass inbox, the ID from create_inbox, or else run. " + alreadyCame
	case "unknown_inbox":
		detail = "There is no such inbox. Call create_inbox, with address if the app must send to a given one, " +
			"and then have the app send. " + alreadyCame
	case "lease_ended":
		detail = "That inbox has ended. Call create_inbox, and have the app send again."
	case "inbox_leased":
		detail = "That address is an inbox already. If you made it, pass the ID that create_inbox gave you as inbox. " +
			"Otherwise another test holds it, so try again later."
	}
	return fmt.Errorf("%s: %s", answer.Name, detail)
}
