package main

import (
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/catcher-mail/catcher/internal/check/spam"
	"github.com/catcher-mail/catcher/internal/checker"
	"github.com/catcher-mail/catcher/internal/relay"
	"github.com/catcher-mail/catcher/internal/store"
)

// These methods convert groups of flags to the options that other packages take.

func (f retentionFlags) retention() store.Retention {
	return store.Retention{
		MaxMessages: int64(f.MaxMessages),
		MaxAge:      time.Duration(f.MaxAge),
		MaxBytes:    int64(f.MaxDBSize),
	}
}

func (f checkFlags) checkOptions() checker.Options {
	options := checker.Options{Keys: f.DKIMKey}
	for _, h := range f.CheckLinks {
		options.LinkHosts = append(options.LinkHosts, h.Host)
	}
	switch {
	case f.Spamassassin.Host != "":
		options.Spam = spam.SpamAssassin(f.Spamassassin.withDefaultPort("783"))
	case f.Rspamd.Host != "":
		options.Spam = spam.Rspamd(f.Rspamd.withDefaultPort("11333"))
	}
	return options
}

func (f relayFlags) forwardsMail() bool { return f.Forward || f.ForwardFilter != "" }

func (f relayFlags) relayOptions() (relay.Options, error) {
	allow, err := relay.ParseAllowList(f.RelayAllow)
	if err != nil {
		return relay.Options{}, fmt.Errorf("--relay-allow: %w", err)
	}
	if allow.IsEmpty() {
		return relay.Options{}, errors.New(
			"--relay needs --relay-allow, such as *@example.com, so that no stranger gets test mail")
	}
	if f.RelayFrom != "" && !relay.IsPlain(f.RelayFrom) {
		return relay.Options{}, fmt.Errorf("--relay-from %q is not a plain address such as app@example.com", f.RelayFrom)
	}
	options := relay.Options{Server: f.Relay, Allow: allow, From: f.RelayFrom, PlaintextAuth: f.RelayPlaintextAuth}
	if f.RelayCA != "" {
		options.Roots, err = readCertificatePool(f.RelayCA)
		if err != nil {
			return relay.Options{}, fmt.Errorf("--relay-ca: %w", err)
		}
	}
	return options, nil
}

func readCertificatePool(path string) (*x509.CertPool, error) {
	certificates, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return pool, nil
}
