package main

import (
	"context"
	"errors"
	"net"

	"github.com/catcher-mail/catcher/internal/smtp"
)

func (s *server) openSMTP() error {
	config, err := s.loadTLS()
	if err != nil {
		return err
	}
	door := smtp.New(s.box, smtp.Options{Hostname: s.settings.peer.Hostname, Authenticate: s.logins.smtp}, s.log)
	listen := func(flag string, at address, mode smtp.Mode) error {
		return s.listen(flag, at, func(ctx context.Context, l net.Listener) error {
			return door.Serve(ctx, l, smtp.Security{TLS: config, Mode: mode})
		})
	}
	return errors.Join(
		listen("smtp", s.settings.SMTP, s.plainPortMode()),
		listen("starttls", s.settings.StartTLS, smtp.OfferStartTLS),
		listen("smtps", s.settings.SMTPS, smtp.ImplicitTLS),
	)
}
