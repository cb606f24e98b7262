package main

import (
	"crypto/tls"
	"fmt"
	"net"
	"strings"

	"github.com/catcher-mail/catcher/internal/compat/peer"
	"github.com/catcher-mail/catcher/internal/smtp"
)

// plainPortMode is how the --smtp port uses TLS: not at all, unless Mailpit's settings ask.
func (s *server) plainPortMode() smtp.Mode {
	switch asked := s.settings.peer; {
	case asked.RequireTLS:
		return smtp.ImplicitTLS
	case asked.RequireStartTLS, asked.SMTP.HasTLS() && asked.SMTP.HasUsers() && !asked.AuthInClear:
		return smtp.RequireStartTLS
	case asked.SMTP.HasTLS():
		return smtp.OfferStartTLS
	}
	return smtp.Plain
}

// peerKeys says where the certificate that a peer's settings name comes from.
func peerKeys(asked peer.Protection) (keySource, error) {
	if hosts, generated := strings.CutPrefix(asked.Cert.Text, "sans:"); generated {
		return keySource{hosts: strings.FieldsFunc(hosts, func(r rune) bool { return r == ',' || r == ' ' })}, nil
	}
	if asked.Cert.Text == "" || asked.Key.Text == "" {
		return keySource{}, fmt.Errorf("%s%s asks for TLS, which needs both a certificate and a key", asked.Cert.Name, asked.Key.Name)
	}
	return keySource{cert: asked.Cert, key: asked.Key}, nil
}

// secure puts TLS on a flag's listener, if Mailpit's settings ask for it there.
func (s *server) secure(flag string, listener net.Listener) (net.Listener, error) {
	asked := map[string]peer.Protection{"http": s.settings.peer.HTTP, "pop3": s.settings.peer.POP3}[flag]
	if !asked.HasTLS() {
		return listener, nil
	}
	source, err := peerKeys(asked)
	if err != nil {
		return listener, err
	}
	config, _, err := s.tlsConfig(source)
	return tls.NewListener(listener, config), err
}

// scheme starts a URL of the HTTP port.
func scheme(https bool) string {
	if https {
		return "https://"
	}
	return "http://"
}
