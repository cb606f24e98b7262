package main

import (
	"fmt"
	"os"
	"reflect"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/catcher-mail/catcher/internal/compat/legacy"
	"github.com/catcher-mail/catcher/internal/guard"
)

// legacySettings copies Mailpit's and MailHog's settings into a Config. Nothing outside this file reads them.
type legacySettings struct {
	settings    legacy.Settings
	decidesHTTP bool // neither --http nor its variable is set
}

// read takes the legacy settings, if the command is one that Mailpit or MailHog has. It returns the other arguments.
func (l *legacySettings) read(args []string) ([]string, error) {
	if !slices.Contains([]string{"", "serve", "health", "readyz"}, commandName(args)) {
		return args, nil
	}
	settings, otherArgs, err := legacy.Read(os.Args[0], os.Environ(), args)
	l.settings = settings
	return otherArgs, err
}

// resolveFlag is called by kong for each flag that is not on the command line. It returns nil if it has no value.
func (l *legacySettings) resolveFlag(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	if flag.Name == "http" {
		l.decidesHTTP = !hasVariable(flag)
	}
	value, found := l.settings.Flags[flag.Name]
	if !found || hasVariable(flag) {
		return nil, nil
	}
	// kong would report a bad value under catcher's flag. The user needs the name that they wrote.
	if err := checkValue(flag, value.Text); err != nil {
		return nil, fmt.Errorf("%w (from %s)", err, value.Name)
	}
	return value.Text, nil
}

func hasVariable(flag *kong.Flag) bool {
	return slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" })
}

// checkValue parses text as the flag would, without setting the flag.
func checkValue(flag *kong.Flag, text string) error {
	scanner := kong.ScanFromTokens(kong.Token{Type: kong.FlagValueToken, Value: text})
	scratch := reflect.New(flag.Target.Type()).Elem()
	return flag.Mapper.Decode(&kong.DecodeContext{Value: flag.Value, Scan: scanner}, scratch)
}

// fill sets what cannot be written as a flag's value, such as several users or a certificate for each port.
func (l *legacySettings) fill(config *Config) error {
	config.startedAs = l.settings.StartedAs
	config.label = l.settings.Label
	config.ignoredSettings = l.settings.Ignored
	if err := l.fillUIAddress(config); err != nil {
		return err
	}
	if err := l.fillLogins(config); err != nil {
		return err
	}
	return l.fillCertificates(config)
}

// fillUIAddress opens a second HTTP port if MailHog would serve its UI and its API on different ones.
func (l *legacySettings) fillUIAddress(config *Config) error {
	setting := l.settings.UIAddress
	if setting.Text == "" || !l.decidesHTTP {
		return nil
	}
	var ui address
	if err := ui.UnmarshalText([]byte(setting.Text)); err != nil {
		return fmt.Errorf("%w (from %s)", err, setting.Name)
	}
	_, hasAPIAddress := l.settings.Flags["http"]
	switch {
	case ui.port() != config.HTTP.port():
		config.uiAddress = ui
	case !hasAPIAddress:
		config.HTTP = ui
	}
	return nil
}

func (l *legacySettings) fillLogins(config *Config) (err error) {
	if !config.SMTPAuth.isSet() {
		config.SMTPAuth.check, err = l.settings.SMTP.Login()
		if err != nil {
			return err
		}
	}
	if config.Auth.isSet() {
		return nil // --auth replaces all the other legacy logins
	}
	config.Auth.check, err = l.settings.HTTP.Login()
	if err != nil {
		return err
	}
	config.pop3Auth.check, err = l.settings.POP3.Login()
	if err != nil {
		return err
	}
	return l.fillSendLogin(config)
}

func (l *legacySettings) fillSendLogin(config *Config) error {
	login, err := l.settings.Send.Login()
	if err != nil {
		return err
	}
	if login == nil && !l.settings.SendNeedsNoLogin {
		return nil
	}
	config.routeLogins = map[string]guard.Login{"POST /api/v1/send": login}
	if !config.Auth.isSet() {
		config.routeLogins["POST /v1/messages"] = login // catcher's own route must not bypass the login
	}
	return nil
}

func (l *legacySettings) fillCertificates(config *Config) (err error) {
	hasOwnCertificate := config.TLSCert != "" || len(config.TLSHosts) > 0
	if !hasOwnCertificate {
		config.smtpCertificate, err = l.settings.SMTP.Certificate()
		if err != nil {
			return err
		}
	}
	if config.POP3 != "" {
		config.pop3Certificate, err = l.settings.POP3.Certificate()
		if err != nil {
			return err
		}
	}
	config.httpCertificate, err = l.settings.HTTP.Certificate()
	return err
}
