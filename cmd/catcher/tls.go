package main

import (
	"cmp"

	"github.com/catcher-mail/catcher/internal/certificate"
	"github.com/catcher-mail/catcher/internal/smtp"
)

// certificates has the zero value for a protocol that does not use TLS.
type certificates struct {
	smtp, http, imap, pop3, providers certificate.Certificate
}

func loadCertificates(config *Config, storage certificate.Storage) (certificates, error) {
	fromFlags := &certificate.Source{
		Cert:  certificate.File{Path: config.TLSCert, Setting: "--tls-cert"},
		Key:   certificate.File{Path: config.TLSKey, Setting: "--tls-key"},
		Hosts: config.TLSHosts,
	}
	var loaded certificates
	var err error
	if config.StartTLS != "" || config.SMTPS != "" || smtp.Mode(config.SMTPTLS) != smtp.Plain {
		loaded.smtp, err = certificate.Load(*cmp.Or(config.smtpCertificate, fromFlags), storage)
		if err != nil {
			return certificates{}, err
		}
	}
	if config.HTTPS {
		loaded.http, err = certificate.Load(*cmp.Or(config.httpCertificate, fromFlags), storage)
		if err != nil {
			return certificates{}, err
		}
	}
	if config.IMAP != "" && config.IMAPTLS {
		loaded.imap, err = certificate.Load(*fromFlags, storage)
		if err != nil {
			return certificates{}, err
		}
	}
	if config.POP3 != "" && config.POP3TLS {
		loaded.pop3, err = certificate.Load(*cmp.Or(config.pop3Certificate, fromFlags), storage)
		if err != nil {
			return certificates{}, err
		}
	}
	if config.ProvidersTLS != "" {
		loaded.providers, err = certificate.Load(*fromFlags, storage)
		if err != nil {
			return certificates{}, err
		}
	}
	return loaded, nil
}

// publicPEM returns the certificate that the API offers for download, or nil if no port uses TLS.
func (c certificates) publicPEM() []byte {
	for _, candidate := range []certificate.Certificate{c.smtp, c.http, c.imap, c.pop3, c.providers} {
		if candidate.PublicPEM != nil {
			return candidate.PublicPEM
		}
	}
	return nil
}
