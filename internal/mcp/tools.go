package mcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catcher-mail/catcher/client"
	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/match/about"
	"github.com/catcher-mail/catcher/internal/verdict"
	"github.com/catcher-mail/catcher/internal/view"
)

// tools run against the services or, if remote is set instead, are forwarded to that catcher.
type tools struct {
	mails   *mail.Service
	inboxes *handoff.Inboxes
	claims  *handoff.Claims
	log     *slog.Logger
	remote  *client.Client
}

func (t tools) createInbox(ctx context.Context, call *sdk.CallToolRequest, in inboxArguments) (string, error) {
	created, err := t.inboxes.Create(ctx, handoff.InboxRequest{
		Run:     in.Run,
		Label:   fmt.Sprintf("%.500s", in.Label),
		Address: in.Address,
		Key:     call.Extra.Header.Get("Idempotency-Key"),
	})
	if err != nil {
		return "", err
	}
	// Once a lease has ended, its address names the next holder's, so the other tools get the ID.
	return fmt.Sprintf("Address: %s\nInbox: %s\nGive the address to the app, then pass the ID %[2]s as inbox to the other tools.",
		created.Address, created.ID), nil
}

func (t tools) waitForEmail(ctx context.Context, call *sdk.CallToolRequest, in mailArguments) (string, error) {
	m, receipt, err := t.findNewest(ctx, call, in, handoff.ClaimRequest{})
	if err != nil {
		return "", err
	}
	return formatResult(m, receipt, view.Overview(m)), nil
}

func (t tools) getCode(ctx context.Context, call *sdk.CallToolRequest, in codeArguments) (string, error) {
	request := handoff.ClaimRequest{Code: &match.CodeSpec{Length: int(in.Length), Pattern: in.Pattern}}
	m, receipt, err := t.findNewest(ctx, call, in.mailArguments, request)
	if err != nil {
		return "", err
	}
	return formatResult(m, receipt, formatValue("Code", *receipt.Code, m)), nil
}

func (t tools) getLink(ctx context.Context, call *sdk.CallToolRequest, in linkArguments) (string, error) {
	request := handoff.ClaimRequest{Link: &match.LinkSpec{Text: in.Text, URLIncludes: in.URLIncludes, Host: in.Host}}
	m, receipt, err := t.findNewest(ctx, call, in.mailArguments, request)
	if err != nil {
		return "", err
	}
	return formatResult(m, receipt, formatValue("Link", *receipt.VerificationURL, m)), nil
}

func (t tools) readEmail(ctx context.Context, call *sdk.CallToolRequest, in readArguments) (string, error) {
	id := strings.TrimSpace(in.ID)
	if id != "" {
		m, err := t.mails.Read(ctx, id)
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("Email %s.\n%s", m.ID, quoteUntrusted(formatMail(m))), nil
	}
	m, receipt, err := t.findNewest(ctx, call, in.mailArguments, handoff.ClaimRequest{})
	if err != nil {
		return "", err
	}
	return formatResult(m, receipt, formatMail(m)), nil
}

// findNewest waits for the newest mail that matches in. request says which code or link the mail must have.
func (t tools) findNewest(
	ctx context.Context, call *sdk.CallToolRequest, in mailArguments, request handoff.ClaimRequest,
) (*match.Mail, *handoff.Receipt, error) {
	request.Spec = match.Spec{Inbox: in.Inbox, Run: in.Run, To: in.To, Subject: in.Subject, About: dropIfVague(in.About)}
	request.WaitMs = new(clampWait(in.WaitMs).Milliseconds())
	request.Test = "mcp " + call.Params.Name
	afterID := strings.TrimSpace(in.After)
	if afterID != "" {
		earlier, err := t.mails.Summary(afterID)
		if err != nil {
			return nil, nil, err
		}
		request.After = earlier.Cursor
	}
	receipt, err := t.claims.Newest(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	if receipt.Verdict != verdict.Claimed {
		return nil, nil, noMailError{receipt}
	}
	m, err := t.mails.Read(ctx, *receipt.MessageID)
	return m, receipt, err
}

// dropIfVague drops a description such as "the latest email". The API rejects it, and these tools pick that anyway.
func dropIfVague(description string) string {
	if description == "" {
		return ""
	}
	if _, err := about.Parse(description); errors.Is(err, about.ErrVague) {
		return ""
	}
	return description
}
