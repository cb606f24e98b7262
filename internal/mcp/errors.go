package mcp

import (
	"errors"
	"fmt"
	"strings"

	"github.com/catcher-mail/catcher/internal/inbox"
)

// noMail is a wait that ended without mail.
type noMail struct{ *inbox.Receipt }

func (e noMail) Error() string {
	lead := fmt.Sprintf("%s: no email fits after %d ms. Waiting longer will not help.", e.Verdict, e.ElapsedMs)
	if e.Retryable {
		lead = fmt.Sprintf("%s: no email fits after %d ms. Trying again can help.", e.Verdict, e.ElapsedMs)
	}
	if len(e.Observed) == 0 {
		return lead + "\n" + e.Explanation
	}
	// From here on the explanation quotes mail.
	lines := []string{e.Explanation}
	for _, seen := range e.Observed {
		lines = append(lines, fmt.Sprintf("Email %s, %.200q: %s", seen.MessageID, seen.Subject, seen.Reason))
	}
	return lead + " read_email takes the ID of any email listed here.\n" + untrusted(strings.Join(lines, "\n"))
}

// explain words an error for an agent, who has these tools and not the API that refusals point to.
func (t tools) explain(err error) error {
	if _, ok := errors.AsType[noMail](err); ok {
		return err
	}
	refused := t.box.Refusal(err)
	detail := refused.Detail
	switch refused.Name {
	case "no_boundary":
		detail = "Pass inbox, the address from create_inbox, or else run."
	case "unknown_inbox":
		detail = "There is no such inbox. Call create_inbox, with address if the app must send to a given one, and then have the app send."
	case "lease_ended":
		detail = "That inbox has ended. Call create_inbox, and have the app send again."
	case "inbox_leased":
		detail = "That address is an inbox already. If it is yours, pass it as inbox to the other tools."
	}
	return fmt.Errorf("%s: %s", refused.Name, detail)
}
