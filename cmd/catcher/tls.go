package main

import (
	"crypto/tls"
	"fmt"
	"os"
	"strings"

	"github.com/catcher-mail/catcher/internal/certificate"
)

type tlsSettings struct {
	StartTLS address  `name:"starttls" placeholder:"ADDRESS" help:"Also take mail here, offering STARTTLS."`
	SMTPS    address  `name:"smtps" placeholder:"ADDRESS" help:"Also take mail here, with TLS from the first byte."`
	TLSCert  string   `and:"tls" placeholder:"FILE" help:"Your certificate, as PEM. Without one, catcher makes its own and keeps it."`
	TLSKey   string   `and:"tls" placeholder:"FILE" help:"The certificate's key, as PEM."`
	TLSHosts []string `placeholder:"NAME" help:"More names for the generated certificate, such as the compose service's."`
}

// loadTLS gives no configuration where no port uses TLS.
func (s *server) loadTLS() (*tls.Config, error) {
	if s.settings.StartTLS == "" && s.settings.SMTPS == "" {
		return nil, nil
	}
	certPEM, keyPEM, err := s.keyPair()
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	s.certificate = certificate.Public(certPEM)
	return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
}

func (s *server) keyPair() (certPEM, keyPEM []byte, err error) {
	if s.settings.TLSCert != "" {
		if certPEM, err = os.ReadFile(s.settings.TLSCert); err != nil {
			return nil, nil, fmt.Errorf("--tls-cert: %w", err)
		}
		if keyPEM, err = os.ReadFile(s.settings.TLSKey); err != nil {
			return nil, nil, fmt.Errorf("--tls-key: %w", err)
		}
		return certPEM, keyPEM, nil
	}
	// It is kept in the database, so that senders which trust it still do after a restart.
	setting := "certificate " + strings.Join(s.settings.TLSHosts, ",")
	both, err := s.box.Setting(setting)
	if both == nil && err == nil {
		if both, err = certificate.Generate(s.settings.TLSHosts); err == nil {
			err = s.box.SetSetting(setting, both)
		}
	}
	return both, both, err
}
