// Package relay sends stored mail to one SMTP server, for the recipients on an allow-list.
package relay

import (
	"crypto/rand"
	"crypto/x509"
	"fmt"
	"log/slog"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/release"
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
	mails    *mail.Service
	releases *release.Service
	options  Options
	log      *slog.Logger
	loopID   string // this catcher's value of loopHeader
}

// New returns a relay. It opens no connection.
func New(services *service.Set, options Options) (*Relay, error) {
	loopID, err := services.Settings.GetOrCreate("relay mark", newLoopID)
	if err != nil {
		return nil, fmt.Errorf("load the relay's loop ID: %w", err)
	}
	return &Relay{
		mails:    services.Mail,
		releases: services.Releases,
		options:  options,
		log:      services.Log.With("relay", options.Server.String()),
		loopID:   string(loopID),
	}, nil
}

func newLoopID() ([]byte, error) { return []byte(rand.Text()), nil }

// Server returns the relay server's host and port.
func (r *Relay) Server() string { return r.options.Server.String() }

// From returns the envelope sender that replaces each mail's own, or "".
func (r *Relay) From() string { return r.options.From }

// AllowList returns who may get mail.
func (r *Relay) AllowList() AllowList { return r.options.Allow }
