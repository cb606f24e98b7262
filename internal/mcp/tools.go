package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catcher-mail/catcher/client"
	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/match/about"
)

const longestText = 8000 // characters of a body

// tools run on box or, where remote is set instead, in that catcher.
type tools struct {
	box    *inbox.Inbox
	remote *client.Client
}

func (t tools) createInbox(ctx context.Context, call *sdk.CallToolRequest, in inboxArguments) (string, error) {
	box, err := t.box.NewMailbox(ctx, inbox.MailboxRequest{
		Run: in.Run, Label: fmt.Sprintf("%.500s", in.Label), Address: in.Address, Key: call.Extra.Header.Get("Idempotency-Key"),
	})
	return "Inbox: " + box.Address + "\nGive this address to the app, then pass it as inbox to the other tools.", err
}

func (t tools) waitForEmail(ctx context.Context, call *sdk.CallToolRequest, in mailArguments) (string, error) {
	return t.find(ctx, call, in, inbox.ClaimRequest{}, func(m *match.Mail, _ *inbox.Receipt) string { return inbox.Overview(m) })
}

func (t tools) getCode(ctx context.Context, call *sdk.CallToolRequest, in codeArguments) (string, error) {
	request := inbox.ClaimRequest{Code: &match.CodeSpec{Length: int(in.Length), Pattern: in.Pattern}}
	return t.find(ctx, call, in.mailArguments, request, func(m *match.Mail, r *inbox.Receipt) string { return value("Code", *r.Code, m) })
}

func (t tools) getLink(ctx context.Context, call *sdk.CallToolRequest, in linkArguments) (string, error) {
	request := inbox.ClaimRequest{Link: &match.LinkSpec{Text: in.Text, URLIncludes: in.URLIncludes, Host: in.Host}}
	return t.find(ctx, call, in.mailArguments, request, func(m *match.Mail, r *inbox.Receipt) string { return value("Link", *r.VerificationURL, m) })
}

func (t tools) readEmail(ctx context.Context, call *sdk.CallToolRequest, in readArguments) (string, error) {
	if id := strings.TrimSpace(in.ID); id != "" {
		m, err := t.box.Message(id)
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("Email %s.\n%s", m.ID, untrusted(whole(m))), nil
	}
	return t.find(ctx, call, in.mailArguments, inbox.ClaimRequest{}, func(m *match.Mail, _ *inbox.Receipt) string { return whole(m) })
}

// find waits for the newest match, and answers with what show takes from it.
func (t tools) find(ctx context.Context, call *sdk.CallToolRequest, in mailArguments, request inbox.ClaimRequest,
	show func(*match.Mail, *inbox.Receipt) string,
) (string, error) {
	request.Spec = match.Spec{Inbox: in.Inbox, Run: in.Run, To: in.To, Subject: in.Subject, About: telling(in.About)}
	request.WaitMs, request.Test = new(wait(in.WaitMs).Milliseconds()), "mcp "+call.Params.Name
	if id := strings.TrimSpace(in.After); id != "" {
		earlier, err := t.box.Summary(id)
		if err != nil {
			return "", err
		}
		request.After = earlier.Cursor
	}
	receipt, err := t.box.Newest(ctx, request)
	if err != nil {
		return "", err
	}
	if receipt.Verdict != match.VerdictClaimed {
		return "", noMail{receipt}
	}
	m, err := t.box.Message(*receipt.MessageID)
	if err != nil {
		return "", err
	}
	lead := fmt.Sprintf("The newest match is email %s.", m.ID)
	if receipt.ClaimID == nil {
		lead += " It was read before. If you expect a newer one, call again with its ID as after."
	}
	return lead + "\n" + untrusted(show(m, receipt)), nil
}

// telling drops a description such as "the latest email", which the API refuses and which is what these tools do anyway.
func telling(description string) string {
	if description != "" {
		if _, err := about.Parse(description); errors.Is(err, about.ErrVague) {
			return ""
		}
	}
	return description
}

func value(label, value string, m *match.Mail) string {
	line := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	from := m.Envelope.From
	if m.From != nil {
		from = m.From.Address
	}
	return fmt.Sprintf("%s: %.8000s\nSubject: %.200s\nFrom: %.200s", label, line(value), line(m.Subject), line(from))
}

func whole(m *match.Mail) string {
	text := strings.TrimSpace(m.Content().Text())
	if start := fmt.Sprintf("%.*s", longestText, text); len(start) < len(text) {
		text = start + "\n[cut off]"
	}
	return inbox.Overview(m) + "\n" + text
}
