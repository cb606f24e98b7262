package inbox

import (
	"context"
	"errors"
	"net/http"

	"github.com/catcher-mail/catcher/internal/check"
	"github.com/catcher-mail/catcher/internal/check/links"
	"github.com/catcher-mail/catcher/internal/check/spam"
	"github.com/catcher-mail/catcher/internal/refusal"
)

// CheckOptions are the settings of the checks. With the zero value, no check uses the network.
type CheckOptions struct {
	Keys      check.Keys
	LinkHosts []string
	Spam      spam.Server
}

// LinkHosts gives the hosts that CheckLinks may open. With none, the link check is off.
func (in *Inbox) LinkHosts() []string { return in.options.Checks.LinkHosts }

// SpamServer gives "SpamAssassin" or "Rspamd", or "" where CheckSpam is off.
func (in *Inbox) SpamServer() string { return in.options.Checks.Spam.Name }

// Checks finds what is wrong with a mail. It uses no network.
func (in *Inbox) Checks(id string) (check.Report, error) {
	m, err := in.toCheck(id)
	if err != nil {
		return check.Report{}, err
	}
	return check.Run(m, in.options.Checks.Keys), nil
}

// CheckLinks opens those of a mail's links that are on LinkHosts.
func (in *Inbox) CheckLinks(ctx context.Context, id string, options links.Options) (links.Report, error) {
	if len(in.LinkHosts()) == 0 {
		return links.Report{}, refusal.New(http.StatusConflict, "link_check_off",
			"The link check is off. Start catcher with --check-links and the hosts that it may open, such as --check-links localhost:3000.")
	}
	m, err := in.toCheck(id)
	if err != nil {
		return links.Report{}, err
	}
	return links.Check(ctx, m.Links(), in.LinkHosts(), options), ctx.Err()
}

// CheckSpam asks the spam server for a mail's score.
func (in *Inbox) CheckSpam(ctx context.Context, id string) (spam.Report, error) {
	if in.SpamServer() == "" {
		return spam.Report{}, refusal.New(http.StatusConflict, "spam_check_off",
			"There is no spam server. Start catcher with --spamassassin HOST:PORT or --rspamd HOST:PORT.")
	}
	summary, err := in.Summary(id)
	if err != nil {
		return spam.Report{}, err
	}
	raw, err := in.Raw(summary)
	if err != nil {
		return spam.Report{}, err
	}
	server := in.options.Checks.Spam
	report, err := server.Score(ctx, raw, summary.Envelope)
	if err != nil && !errors.Is(err, context.Canceled) {
		err = refusal.New(http.StatusBadGateway, "spam_server_failed", "%s at %s gave no score: %v.", server.Name, server.Address, err)
	}
	return report, err
}

func (in *Inbox) toCheck(id string) (check.Mail, error) {
	m, err := in.Message(id)
	if err != nil {
		return check.Mail{}, err
	}
	raw, err := in.Raw(m.Summary)
	return check.Mail{Raw: raw, Parsed: m.Parsed(), Content: m.Content(), Recipients: m.Envelope.To}, err
}
