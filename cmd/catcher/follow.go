package main

import (
	"fmt"

	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/webhook"
)

type webhookSettings struct {
	Webhook       []webhook.URL  `placeholder:"URL" help:"Post each new mail here. May be given several times."`
	WebhookSecret webhook.Secret `placeholder:"whsec_BASE64" help:"Sign each webhook with this, as Standard Webhooks describes."`
	WebhookFilter search         `placeholder:"SEARCH" help:"Post only mail that meets this search, such as 'subject:invoice'."`
}

// search is what the search box takes.
type search string

func (s *search) UnmarshalText(text []byte) error {
	filter, err := match.Spec{Q: string(text)}.Filter()
	if err == nil && filter.IsEmpty() && len(text) > 0 {
		return fmt.Errorf("%q would match all mail; give a search such as subject:invoice, or none", text)
	}
	*s = search(text)
	return err
}

// openFollowers commits where each webhook and the forwarder start, so it comes before any mail is accepted.
func (s *server) openFollowers() error {
	options := webhook.Options{Secret: s.settings.WebhookSecret, Search: string(s.settings.WebhookFilter), Outcomes: &s.webhooks}
	for _, url := range s.settings.Webhook {
		s.targets = append(s.targets, webhook.New(url, options, s.log))
	}
	tasks, err := follow.Start(s.box, s.targets)
	s.tasks = append(s.tasks, tasks...)
	return err
}
