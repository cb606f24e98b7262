package main

import (
	"crypto/tls"
	"fmt"
	"os"
	"strings"

	"github.com/catcher-mail/catcher/internal/certificate"
	"github.com/catcher-mail/catcher/internal/compat/peer"
	"github.com/catcher-mail/catcher/internal/smtp"
)

type tlsSettings struct {
	StartTLS address  `name:"starttls" placeholder:"ADDRESS" help:"Also take mail here, offering STARTTLS."`
	SMTPS    address  `name:"smtps" placeholder:"ADDRESS" help:"Also take mail here, with TLS from the first byte."`
	TLSCert  string   `and:"tls" placeholder:"FILE" help:"Your certificate, as PEM. Without one, catcher makes its own and keeps it."`
	TLSKey   string   `and:"tls" placeholder:"FILE" help:"The certificate's key, as PEM."`
	TLSHosts []string `placeholder:"NAME" help:"More names for the generated certificate, such as the compose service's."`
}

// keySource is a certificate's files, each with the setting that named it, or else the hosts to generate one for.
type keySource struct {
	cert, key peer.Value
	hosts     []string
}

// loadTLS gives no configuration where no SMTP port uses TLS.
func (s *server) loadTLS() (config *tls.Config, err error) {
	own := s.settings.tlsSettings
	if own.StartTLS == "" && own.SMTPS == "" && s.plainPortMode() == smtp.Plain {
		return nil, nil
	}
	source := keySource{peer.Value{Name: "--tls-cert", Text: own.TLSCert}, peer.Value{Name: "--tls-key", Text: own.TLSKey}, own.TLSHosts}
	if own.TLSCert == "" && len(own.TLSHosts) == 0 && s.settings.peer.SMTP.HasTLS() {
		if source, err = peerKeys(s.settings.peer.SMTP); err != nil {
			return nil, err
		}
	}
	config, s.certificate, err = s.tlsConfig(source)
	return config, err
}

func (s *server) tlsConfig(source keySource) (config *tls.Config, public []byte, err error) {
	certPEM, keyPEM, err := s.keyPair(source)
	if err != nil {
		return nil, nil, err
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return nil, nil, fmt.Errorf("%s and %s: %w", source.cert.Name, source.key.Name, err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}}, certificate.Public(certPEM), nil
}

func (s *server) keyPair(source keySource) (certPEM, keyPEM []byte, err error) {
	if source.cert.Text != "" {
		if certPEM, err = os.ReadFile(source.cert.Text); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", source.cert.Name, err)
		}
		if keyPEM, err = os.ReadFile(source.key.Text); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", source.key.Name, err)
		}
		return certPEM, keyPEM, nil
	}
	// It is kept in the database, so that senders which trust it still do after a restart.
	setting := "certificate " + strings.Join(source.hosts, ",")
	both, err := s.box.Setting(setting)
	if both == nil && err == nil {
		if both, err = certificate.Generate(source.hosts); err == nil {
			err = s.box.SetSetting(setting, both)
		}
	}
	return both, both, err
}
