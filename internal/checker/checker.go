// Package checker runs the checks of package check on stored mail, with the server's settings.
package checker

import (
	"context"
	"errors"
	"net/http"

	"github.com/catcher-mail/catcher/internal/check"
	"github.com/catcher-mail/catcher/internal/check/links"
	"github.com/catcher-mail/catcher/internal/check/spam"
	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/problem"
)

// Options are the settings of the checks. With the zero value, no check uses the network.
type Options struct {
	Keys      check.Keys
	LinkHosts []string
	Spam      spam.Server
}

// Service is safe for concurrent use.
type Service struct {
	mails   *mail.Service
	options Options
}

// New makes the service.
func New(mails *mail.Service, options Options) *Service {
	return &Service{mails: mails, options: options}
}

// LinkHosts returns the hosts that CheckLinks may open. With none, the link check is off.
func (s *Service) LinkHosts() []string { return s.options.LinkHosts }

// SpamServer returns "SpamAssassin" or "Rspamd", or "" where CheckSpam is off.
func (s *Service) SpamServer() string { return s.options.Spam.Name }

// Check finds what is wrong with a mail. It uses no network.
func (s *Service) Check(ctx context.Context, id string) (report check.Report, err error) {
	err = s.withMail(ctx, id, func(m check.Mail) { report = check.Run(m, s.options.Keys) })
	return report, err
}

// CheckLinks opens those of a mail's links that are on LinkHosts.
func (s *Service) CheckLinks(ctx context.Context, id string, options links.Options) (links.Report, error) {
	if len(s.LinkHosts()) == 0 {
		return links.Report{}, problem.Conflict("link_check_off", "The link check is off. "+
			"Start catcher with --check-links and the hosts that it may open, such as --check-links localhost:3000.")
	}
	var found links.Mail
	if err := s.withMail(ctx, id, func(m check.Mail) { found = m.Links() }); err != nil {
		return links.Report{}, err
	}
	return links.Check(ctx, found, s.LinkHosts(), options), ctx.Err()
}

// CheckSpam asks the spam server for a mail's score.
func (s *Service) CheckSpam(ctx context.Context, id string) (spam.Report, error) {
	server := s.options.Spam
	if server.Name == "" {
		return spam.Report{}, problem.Conflict("spam_check_off",
			"There is no spam server. Start catcher with --spamassassin HOST:PORT or --rspamd HOST:PORT.")
	}
	summary, err := s.mails.Summary(id)
	if err != nil {
		return spam.Report{}, err
	}
	if err := s.mails.Reserve(ctx, summary); err != nil {
		return spam.Report{}, err
	}
	raw, err := s.mails.Raw(summary)
	if err != nil {
		return spam.Report{}, err
	}
	report, err := server.Score(ctx, raw, summary.Envelope)
	if err != nil && !errors.Is(err, context.Canceled) {
		return report, problem.New(http.StatusBadGateway, "spam_server_failed",
			"%s at %s gave no score: %v.", server.Name, server.Address, err)
	}
	return report, err
}

// withMail keeps a mail open while use reads it.
func (s *Service) withMail(ctx context.Context, id string, use func(check.Mail)) error {
	m, err := s.mails.Open(ctx, id)
	if err != nil {
		return err
	}
	defer m.Close()
	parsed := m.Body.Parsed
	use(check.Mail{
		Raw:        m.Body.Raw,
		Parsed:     parsed,
		Content:    extract.New(parsed.Subject, parsed.Text, parsed.HTML),
		Recipients: m.Envelope.To,
	})
	return nil
}
