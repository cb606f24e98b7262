package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/compat"
	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/guard"
	"github.com/catcher-mail/catcher/internal/imap"
	"github.com/catcher-mail/catcher/internal/mcp"
	"github.com/catcher-mail/catcher/internal/metrics"
	"github.com/catcher-mail/catcher/internal/pop3"
	"github.com/catcher-mail/catcher/internal/relay"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/smtp"
	"github.com/catcher-mail/catcher/internal/verdict"
	"github.com/catcher-mail/catcher/internal/web"
	"github.com/catcher-mail/catcher/internal/webhook"
	"github.com/catcher-mail/catcher/web/templates"
)

// open builds the server. Everything that can fail because of a setting happens here, before anything is served.
func open(config *Config, log *slog.Logger) (*server, error) {
	if len(config.ignoredSettings) > 0 {
		log.Warn("these Mailpit or MailHog settings are ignored; see docs/switching.md",
			"names", strings.Join(config.ignoredSettings, " "))
	}
	db, err := openDatabase(config, log)
	if err != nil {
		return nil, err
	}
	s := &server{config: config, log: log, db: db}
	if err := s.wire(); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

// wire creates the services, and passes them to each protocol.
func (s *server) wire() error {
	config := s.config
	if err := s.listenOnAllPorts(); err != nil {
		return err
	}
	ports := verdict.Ports{
		SMTP:      cmp.Or(s.bound("smtp"), s.bound("starttls"), s.bound("smtps")).port(),
		Providers: cmp.Or(s.bound("providers"), s.bound("providers-tls")).port(),
	}
	services, err := service.New(s.db, service.Options{
		Domain:  config.Domain,
		MaxSize: int64(config.MaxSize),
		Release: version(),
		Ports:   ports,
		Checks:  config.checkOptions(),

		NoPlusTags: config.NoPlusTags,
	}, s.log)
	if err != nil {
		return err
	}
	s.services = services
	s.tasks = append(s.tasks, func(ctx context.Context) error {
		services.Maintenance.Run(ctx)
		return nil
	})

	certs, err := loadCertificates(config, services.Settings)
	if err != nil {
		return err
	}
	relayer, err := s.newRelay()
	if err != nil {
		return err
	}
	s.providers, err = newProviderSet(services, config.ProviderEvents)
	if err != nil {
		return err
	}

	smtpOptions := smtp.Options{Hostname: config.SMTPHostname, Authenticate: config.SMTPAuth.check, HideAuth: config.NoSMTPAuth}
	smtpServer := smtp.New(s.services.Mail, s.services.Faults, smtpOptions, s.log)
	serveSMTP := func(mode smtp.Mode) serveFunc {
		return func(ctx context.Context, listener net.Listener) error {
			return smtpServer.Serve(ctx, listener, smtp.Security{TLS: certs.smtp.TLS, Mode: mode})
		}
	}
	s.serve("smtp", serveSMTP(smtp.Mode(config.SMTPTLS)))
	s.serve("starttls", serveSMTP(smtp.OfferStartTLS))
	s.serve("smtps", serveSMTP(smtp.ImplicitTLS))
	s.serveProviders(certs)

	imapServer := imap.New(s.services.Mail, s.services.Folders, config.Auth.mailboxLogin, s.log)
	s.serve("imap", withTLS(certs.imap.TLS, imapServer.Serve))

	pop3Auth := config.Auth
	if config.pop3Auth.isSet() {
		pop3Auth = config.pop3Auth
	}
	s.serve("pop3", withTLS(certs.pop3.TLS, pop3.New(s.services.Folders, pop3Auth.mailboxLogin, s.log).Serve))

	handler := guard.New(s.routes(certs.publicPEM(), relayer), guard.Options{
		AllowedHosts:   config.AllowedHosts,
		AllowedOrigins: config.AllowedOrigins,
		BasePath:       string(config.BasePath),
		Login:          config.Auth.check,
		RouteLogins:    config.routeLogins,
		MaxBody:        int64(config.MaxSize) + requestOverhead,
	})
	s.serve("http", withTLS(certs.http.TLS, serveHTTP(handler, s.log)))
	s.serve("ui-bind-addr", withTLS(certs.http.TLS, serveHTTP(handler, s.log)))

	// This comes last, because it deletes the cursors of targets that are not configured. A failed start must not.
	tasks, err := follow.Start(services.Mail, services.Settings, s.followTargets(relayer))
	s.tasks = append(s.tasks, tasks...)
	return err
}

// routes returns everything that the HTTP port serves.
func (s *server) routes(certificatePEM []byte, relayer *relay.Relay) http.Handler {
	base := string(s.config.BasePath)
	apiOptions := api.Options{BasePath: base, Version: version(), Certificate: certificatePEM, Providers: s.providerAPI()}
	compatOptions := compat.Options{
		BasePath: base, Version: version(), Label: s.config.label, StartedAs: s.config.startedAs, Relay: relayer,
	}
	webOptions := web.Options{BasePath: base, Version: version(), Ports: s.smtpPorts(), ProvidersURL: s.providersURL}
	if relayer != nil {
		allow := relayer.AllowList()
		apiOptions.Release = relayer.Release
		webOptions.Relay = &web.Relay{Server: relayer.Server(), AllowList: allow.Patterns(), Allows: allow.Allows}
	}

	mux := http.NewServeMux()
	mux.Handle("/healthz", api.Health(s.services.Mail, s.log))
	mount(mux, compat.Paths, compat.New(s.services, compatOptions))
	mount(mux, metrics.Paths, metrics.New(s.services.Mail, s.services.Claims, &s.webhooks, &s.forwards))
	mount(mux, web.Paths, web.New(s.services, webOptions))
	// Each of these two builds JSON schemas, which would add about 2 MB to idle memory.
	mount(mux, api.Paths, lazyHandler(func() http.Handler { return api.New(s.services, apiOptions) }))
	mount(mux, mcp.Paths, lazyHandler(func() http.Handler { return mcp.New(s.services, version()) }))
	return mux
}

// smtpPorts returns the ports that the inspector's setup page shows.
func (s *server) smtpPorts() []templates.Port {
	var ports []templates.Port
	add := func(flag, name string) {
		host, port, err := net.SplitHostPort(string(s.bound(flag)))
		if err == nil {
			ports = append(ports, templates.Port{Name: name, Host: host, Port: port})
		}
	}
	add("smtp", "SMTP")
	add("starttls", "STARTTLS")
	add("smtps", "TLS")
	return ports
}

// newRelay returns nil without --relay.
func (s *server) newRelay() (*relay.Relay, error) {
	if s.config.Relay.IsZero() {
		if s.config.forwardsMail() {
			return nil, errors.New("forwarding needs a server: name it with --relay")
		}
		return nil, nil
	}
	options, err := s.config.relayOptions()
	if err != nil {
		return nil, err
	}
	return relay.New(s.services, options)
}

// followTargets returns everything that is sent each new mail: the forwarder, the webhooks and the providers' simulators.
func (s *server) followTargets(relayer *relay.Relay) []follow.Target {
	targets := s.providers.events.Simulators()
	if s.config.forwardsMail() {
		targets = append(targets, relayer.Forward(string(s.config.ForwardFilter), &s.forwards))
	}
	options := webhook.Options{
		Secret:   s.config.WebhookSecret,
		Search:   string(s.config.WebhookFilter),
		Outcomes: &s.webhooks,
	}
	for _, url := range s.config.Webhook {
		targets = append(targets, webhook.New(url, options, s.log))
	}
	return targets
}
