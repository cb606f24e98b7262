// Package relay sends stored mail to one SMTP server, for the recipients on an allow-list.
package relay

import (
	"context"
	"crypto/rand"
	"crypto/x509"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/service"
)

// Options are the relay's settings.
type Options struct {
	Server        Server
	Allow         AllowList
	From          string         // replaces each mail's envelope sender
	Roots         *x509.CertPool // the system's if nil
	PlaintextAuth bool           // log in without TLS beyond loopback too
}

// Relay is safe for concurrent use.
type Relay struct {
	mails   *mail.Service
	options Options
	log     *slog.Logger
	loopID  string // this catcher's value of loopHeader
}

// New returns a relay. It opens no connection.
func New(mails *mail.Service, settings service.Settings, options Options, log *slog.Logger) (*Relay, error) {
	loopID, err := loadLoopID(settings)
	if err != nil {
		return nil, fmt.Errorf("load the relay's loop ID: %w", err)
	}
	log = log.With("relay", options.Server.String())
	return &Relay{mails: mails, options: options, log: log, loopID: loopID}, nil
}

// loadLoopID returns the ID that is kept in the database, and creates it on first use.
func loadLoopID(settings service.Settings) (string, error) {
	const setting = "relay mark"
	stored, err := settings.Get(setting)
	if err != nil {
		return "", err
	}
	if stored != nil {
		return string(stored), nil
	}
	id := rand.Text()
	return id, settings.Set(setting, []byte(id))
}

// Release sends one mail now: to all of to or, if any of them is refused, to nobody. Without to, it goes to those of
// its own recipients who are allowed, and the others are skipped.
func (r *Relay) Release(ctx context.Context, id string, to []string) (sent, skipped []string, err error) {
	m, err := r.mails.Summary(id)
	if err != nil {
		return nil, nil, err
	}
	explicitRecipients := len(to) > 0
	if !explicitRecipients {
		to = m.Envelope.To
	}
	sent, skipped = r.options.Allow.split(to)
	if len(sent) == 0 || (explicitRecipients && len(skipped) > 0) {
		return nil, nil, problem.New(http.StatusForbidden, "recipient_not_allowed",
			"Nothing was sent: --relay-allow does not cover %.300q. Put plain addresses that it covers in \"to\".",
			strings.Join(skipped, ", "))
	}
	mail, err := r.prepare(m)
	if err != nil {
		return nil, nil, err
	}
	if err := r.sendToAll(ctx, mail, sent); err != nil {
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		return nil, nil, problem.New(http.StatusBadGateway, "relay_failed",
			"%s did not accept the mail: %v.", r.options.Server, err)
	}
	r.log.Info("mail released", "message_id", m.ID, "recipients", len(sent))
	return sent, skipped, nil
}

// sendToAll sends the content only if the server accepts every recipient.
func (r *Relay) sendToAll(ctx context.Context, mail outgoingMail, to []string) error {
	c, err := dial(ctx, r.options)
	if err != nil {
		return err
	}
	defer c.quit()
	if err := c.mail(mail.from); err != nil {
		return err
	}
	for _, address := range to {
		if err := c.rcpt(address); err != nil {
			return err
		}
	}
	return c.data(mail.content)
}
