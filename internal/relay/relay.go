// Package relay passes stored mail on to one SMTP server, for the recipients on an allow-list.
package relay

import (
	"context"
	"crypto/rand"
	"crypto/x509"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/refusal"
)

// Options are the door's settings.
type Options struct {
	Server        Server
	Allow         AllowList
	From          string         // replaces each mail's envelope sender
	Roots         *x509.CertPool // the system's if nil
	PlaintextAuth bool           // log in without TLS beyond loopback too
}

// Relay is safe for concurrent use.
type Relay struct {
	box     *inbox.Inbox
	options Options
	log     *slog.Logger
	mark    string // by which this catcher knows mail that it has passed on
}

// New makes the door. It opens no connection.
func New(box *inbox.Inbox, options Options, log *slog.Logger) (*Relay, error) {
	const setting = "relay mark"
	mark, err := box.Setting(setting)
	if mark == nil && err == nil {
		mark = []byte(rand.Text())
		err = box.SetSetting(setting, mark)
	}
	if err != nil {
		return nil, fmt.Errorf("keep the relay's loop mark: %w", err)
	}
	return &Relay{box: box, options: options, log: log.With("relay", options.Server.String()), mark: string(mark)}, nil
}

// Release sends one mail now: to all of to or, if any of them is refused, to nobody. Without to, it goes to those of
// its own recipients who are allowed, and the others are skipped.
func (r *Relay) Release(ctx context.Context, id string, to []string) (sent, skipped []string, err error) {
	m, err := r.box.Summary(id)
	if err != nil {
		return nil, nil, err
	}
	named := len(to) > 0
	if !named {
		to = m.Envelope.To
	}
	if sent, skipped = r.options.Allow.split(to); len(sent) == 0 || named && len(skipped) > 0 {
		return nil, nil, refusal.New(http.StatusForbidden, "recipient_not_allowed",
			"Nothing was sent: --relay-allow does not cover %.300q. Give plain addresses that it does cover as to.", strings.Join(skipped, ", "))
	}
	mail, err := r.outgoing(m)
	if err != nil {
		return nil, nil, err
	}
	if err := r.sendToAll(ctx, mail, sent); ctx.Err() != nil && err != nil {
		return nil, nil, ctx.Err()
	} else if err != nil {
		return nil, nil, refusal.New(http.StatusBadGateway, "relay_failed", "%s did not take the mail: %v.", r.options.Server, err)
	}
	r.log.Info("mail released", "message_id", m.ID, "recipients", len(sent))
	return sent, skipped, nil
}

func (r *Relay) sendToAll(ctx context.Context, mail outgoing, to []string) error {
	s, err := dial(ctx, r.options)
	if err != nil {
		return err
	}
	defer s.quit()
	if err := s.begin(mail.from); err != nil {
		return err
	}
	for _, address := range to {
		if err := s.addRecipient(address); err != nil {
			return err
		}
	}
	return s.finish(mail.content)
}
