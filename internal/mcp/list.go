package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

const (
	defaultListed = 10
	maxListed     = 50
)

// listEmails lists mail that has already come. It needs no inbox, and claims nothing.
func (t tools) listEmails(ctx context.Context, _ *sdk.CallToolRequest, in listArguments) (string, error) {
	spec := match.Spec{Inbox: in.Inbox, Run: in.Run, To: in.To, Subject: in.Subject, About: dropIfVague(in.About), Q: in.Search}
	filter, err := spec.Filter()
	if err != nil {
		return "", err
	}
	filter, done, err := t.inboxes.Use(filter, 0)
	if err != nil {
		return "", err
	}
	defer done()
	limit := min(cmp.Or(int(in.Limit), defaultListed), maxListed)
	page, err := t.mails.List(ctx, filter, mail.ListOptions{Limit: limit + 1, SkipPreview: true})
	if err != nil {
		return "", err
	}
	if len(page.Messages) == 0 {
		return "No email matches. This tool does not wait; with fewer arguments it lists more.", nil
	}

	lead := "Newest first. read_email takes an email's ID as id, and shows its code and link too."
	if len(page.Messages) > limit {
		page.Messages = page.Messages[:limit]
		lead += " Older emails match as well."
	}
	var lines []string
	for _, m := range page.Messages {
		lines = append(lines, formatListed(m))
	}
	return lead + "\n" + quoteUntrusted(strings.Join(lines, "\n")), nil
}

func formatListed(m *message.Summary) string {
	return fmt.Sprintf("Email %s, %s, from %.200s to %.200s: %.200s", m.ID, m.ReceivedAt.UTC().Format(time.RFC3339),
		oneLine(sender(m)), oneLine(strings.Join(m.Envelope.To, ", ")), oneLine(m.Subject))
}
