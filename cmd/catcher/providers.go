package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/provider/mailgun"
	"github.com/catcher-mail/catcher/internal/provider/postmark"
	"github.com/catcher-mail/catcher/internal/provider/resend"
	"github.com/catcher-mail/catcher/internal/provider/sendgrid"
	"github.com/catcher-mail/catcher/internal/provider/ses"
	"github.com/catcher-mail/catcher/internal/service"
)

// eventsURL is one value of --provider-events.
type eventsURL struct {
	provider string
	url      *url.URL
}

// UnmarshalText does not quote a bad URL, since it may hold a password.
func (e *eventsURL) UnmarshalText(text []byte) error {
	name, raw, _ := strings.Cut(string(text), "=")
	parsed, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return errors.New("write it as PROVIDER=URL, such as resend=http://app:3000/hooks/resend; " +
			"a comma separates two, so write one within a URL as %2C")
	}
	*e = eventsURL{provider: strings.ToLower(strings.TrimSpace(name)), url: parsed}
	return nil
}

// providerSet is the providers, and the sender of their delivery events.
type providerSet struct {
	all       []provider.Provider
	eventURLs map[string]*url.URL
	events    *provider.Events
}

func newProviderSet(services *service.Set, flagValues []eventsURL) (*providerSet, error) {
	set := &providerSet{
		all: []provider.Provider{
			ses.New(services.Settings),
			sendgrid.New(services.Settings),
			postmark.New(),
			mailgun.New(services.Settings),
			resend.New(services.Settings),
		},
		eventURLs: map[string]*url.URL{},
	}
	var names []string
	for _, p := range set.all {
		names = append(names, p.Name())
	}
	for _, value := range flagValues {
		if !slices.Contains(names, value.provider) {
			return nil, fmt.Errorf("--provider-events: %.20q is not one of %s", value.provider, strings.Join(names, ", "))
		}
		if set.eventURLs[value.provider] != nil {
			return nil, fmt.Errorf("--provider-events has two URLs for %s; give one", value.provider)
		}
		set.eventURLs[value.provider] = value.url
	}
	set.events = provider.NewEvents(services.Mail, set.all, set.eventURLs, services.Log)
	return set, nil
}

// serveProviders adds the tasks for the two provider ports.
func (s *server) serveProviders(certs certificates) {
	handler := lazyHandler(func() http.Handler {
		return provider.NewHandler(s.services.Mail, s.services.Faults, s.providers.all, s.log)
	})
	s.serve("providers", serveHTTP(handler, s.log))
	s.serve("providers-tls", withTLS(certs.providers.TLS, serveHTTP(handler, s.log)))
}

func (s *server) providerAPI() api.Providers {
	return api.Providers{
		List: s.listProviders,
		SendEvent: func(ctx context.Context, id, eventType, recipient string) (int, error) {
			return s.providers.events.Send(ctx, id, provider.EventType(eventType), recipient)
		},
	}
}

func (s *server) listProviders(requestHost string) ([]api.Provider, error) {
	var list []api.Provider
	for _, p := range s.providers.all {
		key, err := p.VerificationKey()
		if err != nil {
			return nil, err
		}
		list = append(list, api.Provider{
			Name:            p.Name(),
			URL:             optional.Of(s.providersURL(requestHost)),
			EventsURL:       optional.Of(s.providers.eventURLs[p.Name()].Redacted()),
			VerificationKey: optional.Of(key),
		})
	}
	return list, nil
}

// providersURL returns the base URL for SDKs, or "" if both ports are off. A port that listens on all interfaces gets
// the host by which the caller reached catcher.
func (s *server) providersURL(requestHost string) string {
	scheme := "http"
	bound := s.bound("providers")
	if bound == "" {
		scheme = "https"
		bound = s.bound("providers-tls")
	}
	host, port, err := net.SplitHostPort(string(bound))
	if err != nil {
		return ""
	}
	if net.ParseIP(host).IsUnspecified() {
		host = (&url.URL{Host: requestHost}).Hostname()
	}
	return scheme + "://" + net.JoinHostPort(host, port)
}
