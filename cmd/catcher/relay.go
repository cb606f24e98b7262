package main

import (
	"crypto/x509"
	"errors"
	"fmt"
	"os"

	"github.com/catcher-mail/catcher/internal/relay"
)

type relaySettings struct {
	Relay              relay.Server `placeholder:"URL" help:"The SMTP server to pass mail on to, such as smtp://user:password@host:587 or smtps://host."`
	RelayAllow         []string     `placeholder:"ADDRESS" help:"The only recipients who may get mail from it: addresses and *@domain."`
	RelayFrom          string       `placeholder:"ADDRESS" help:"The envelope sender to use in place of each mail's own."`
	RelayCA            string       `name:"relay-ca" placeholder:"FILE" help:"The certificates to trust for that server, as PEM, in place of the system's."`
	RelayPlaintextAuth bool         `help:"Send the password without TLS to a server beyond loopback."`
	Forward            bool         `help:"Pass each new mail on to those of its recipients who are allowed."`
	ForwardFilter      search       `placeholder:"SEARCH" help:"Forward only mail that meets this search, such as 'subject:invoice'. Implies --forward."`
}

func (s *server) openRelay() error {
	forwards := s.settings.Forward || s.settings.ForwardFilter != ""
	if s.settings.Relay.IsZero() {
		if forwards {
			return errors.New("forwarding needs a server: name it with --relay")
		}
		return nil
	}
	options, err := s.settings.relayOptions()
	if err != nil {
		return err
	}
	door, err := relay.New(s.box, options, s.log)
	if err != nil {
		return err
	}
	s.release = door.Release
	if forwards {
		s.targets = append(s.targets, door.Forward(string(s.settings.ForwardFilter), &s.forwards))
	}
	return nil
}

func (r relaySettings) relayOptions() (options relay.Options, err error) {
	options = relay.Options{Server: r.Relay, From: r.RelayFrom, PlaintextAuth: r.RelayPlaintextAuth}
	switch options.Allow, err = relay.ParseAllowList(r.RelayAllow); {
	case err != nil:
		return options, fmt.Errorf("--relay-allow: %w", err)
	case options.Allow.IsEmpty():
		return options, errors.New("--relay needs --relay-allow, such as *@example.com, so that no stranger gets test mail")
	case r.RelayFrom != "" && !relay.IsPlain(r.RelayFrom):
		return options, fmt.Errorf("--relay-from %q is not a plain address such as app@example.com", r.RelayFrom)
	case r.RelayCA == "":
		return options, nil
	}
	certificates, err := os.ReadFile(r.RelayCA)
	if err != nil {
		return options, fmt.Errorf("--relay-ca: %w", err)
	}
	if options.Roots = x509.NewCertPool(); !options.Roots.AppendCertsFromPEM(certificates) {
		return options, fmt.Errorf("--relay-ca: %s holds no PEM certificate", r.RelayCA)
	}
	return options, nil
}
