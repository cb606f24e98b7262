package main

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/catcher-mail/catcher/internal/certificate"
	"github.com/catcher-mail/catcher/internal/compat/legacy"
	"github.com/catcher-mail/catcher/internal/guard"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/relay"
	"github.com/catcher-mail/catcher/internal/shell"
	"github.com/catcher-mail/catcher/internal/webhook"
)

// Config is all of the server's settings. A field takes its value from the first of these that is set:
//
//  1. its flag, such as --max-size
//  2. its variable, such as CATCHER_MAX_SIZE
//  3. Mailpit's or MailHog's flag or variable (see config_legacy.go)
//  4. its default
type Config struct {
	SMTP smtpAddress `default:"${host}:1025" help:"Where to receive mail: an address, or unix:PATH."`
	HTTP address     `default:"${host}:8025" help:"Where to serve the inspector and the API."`
	DB   string      `placeholder:"${db}" help:"The database file, or :memory: to keep nothing after exit."`

	Domain       string     `default:"inbox.example.com" help:"The domain of generated addresses."`
	SMTPHostname string     `default:"catcher" help:"The host name in the SMTP greeting."`
	MaxSize      byteSize   `default:"50MB" help:"The largest mail that is accepted."`
	NoPlusTags   bool       `name:"no-plus-tags" help:"Do not tag mail by plus addresses, such as name+tag@example.com."`
	LogLevel     slog.Level `default:"info" help:"debug, info, warn or error."`

	retentionFlags `group:"Retention (off by default)"`
	accessFlags    `group:"Access"`
	tlsFlags       `group:"TLS"`
	providerFlags  `group:"Provider APIs (off by default)"`
	mailboxFlags   `group:"IMAP and POP3 (off by default)"`
	checkFlags     `group:"Checks"`
	relayFlags     `group:"Release and forwarding (off by default)"`
	webhookFlags   `group:"Webhooks (off by default)"`

	// These have no flag. Only Mailpit's or MailHog's settings fill them.
	startedAs       legacy.Program         // decides the routes that the two APIs share
	uiAddress       address                // a second HTTP port, which serves the same as the first
	label           string                 // shown by Mailpit's API
	pop3Auth        credentials            // replaces Auth for POP3
	routeLogins     map[string]guard.Login // replace Auth for single HTTP routes
	smtpCertificate *certificate.Source    // replaces the TLS flags' certificate on the SMTP ports
	httpCertificate *certificate.Source    // the same for the HTTP port
	pop3Certificate *certificate.Source    // the same for the POP3 port
	ignoredSettings []string               // named in a warning at the start

	isDefaultDB bool // no setting named a database
}

type retentionFlags struct {
	MaxMessages uint32   `placeholder:"N" help:"Keep only the newest N mails."`
	MaxAge      duration `placeholder:"7d" help:"Drop mail that is older than this."`
	MaxDBSize   byteSize `placeholder:"1GB" help:"Drop the oldest mail to keep the database near this size."`
}

type accessFlags struct {
	Auth           credentials `placeholder:"USER:PASSWORD" help:"Require this login for HTTP, IMAP and POP3."`
	SMTPAuth       credentials `placeholder:"USER:PASSWORD" help:"Require this login for SMTP."`
	NoSMTPAuth     bool        `name:"no-smtp-auth" help:"Do not offer AUTH, for senders that fail on it when their credentials are empty."`
	AllowedHosts   []string    `placeholder:"NAME" help:"Public host names to answer to, such as *.example.com."`
	AllowedOrigins []string    `placeholder:"URL" help:"Web pages that may call the API, such as http://localhost:3000."`
	BasePath       basePath    `default:"/" help:"The path under which a reverse proxy passes requests on."`
}

type tlsFlags struct {
	StartTLS address `name:"starttls" placeholder:"ADDRESS" help:"Also receive mail here, offering STARTTLS."`
	SMTPS    address `name:"smtps" placeholder:"ADDRESS" help:"Also receive mail here, with TLS from the first byte."`

	SMTPTLS tlsMode `name:"smtp-tls" default:"off" help:"TLS on --smtp: off, starttls, require-starttls or implicit."`
	HTTPS   bool    `name:"https" help:"Serve HTTPS on --http."`
	IMAPTLS bool    `name:"imap-tls" help:"Use TLS from the first byte on --imap."`
	POP3TLS bool    `name:"pop3-tls" env:"CATCHER_POP3_TLS" help:"Use TLS from the first byte on --pop3."`

	TLSCert  string   `and:"tls" placeholder:"FILE" help:"A certificate, as PEM. By default catcher generates one."`
	TLSKey   string   `and:"tls" placeholder:"FILE" help:"The certificate's key, as PEM."`
	TLSHosts []string `placeholder:"NAME" help:"More names for the generated certificate, such as a Compose service."`
}

type providerFlags struct {
	Providers      address     `placeholder:"ADDRESS" help:"Serve the sending APIs of SES, SendGrid, Postmark, Mailgun and Resend here."`
	ProvidersTLS   address     `name:"providers-tls" placeholder:"ADDRESS" help:"Serve the same APIs here, over HTTPS."`
	ProviderEvents []eventsURL `placeholder:"PROVIDER=URL" help:"Where the app takes a provider's delivery events. May be repeated."`
}

// The POP3 flags name their variables, because kong would split the word into POP_3.
type mailboxFlags struct {
	IMAP address `name:"imap" placeholder:"ADDRESS" help:"Serve IMAP here. Log in as an address to see its mail, or as any other name to see all."`
	POP3 address `name:"pop3" env:"CATCHER_POP3" placeholder:"ADDRESS" help:"Serve POP3 here, with the same logins."`
}

type checkFlags struct {
	shell.DKIMKeys
	CheckLinks   []host `placeholder:"HOST" help:"Hosts whose links the link check may open, such as localhost:3000. Without a port, any port."`
	Spamassassin host   `xor:"spam" placeholder:"HOST:783" help:"A SpamAssassin server (spamd) to ask for spam scores."`
	Rspamd       host   `xor:"spam" placeholder:"HOST:11333" help:"An Rspamd server to ask for spam scores."`
}

type relayFlags struct {
	Relay              relay.Server `placeholder:"URL" help:"The SMTP server to pass mail on to, such as smtp://user:password@host:587 or smtps://host."`
	RelayAllow         []string     `placeholder:"ADDRESS" help:"The only allowed recipients: addresses and *@domain."`
	RelayFrom          string       `placeholder:"ADDRESS" help:"The envelope sender to use in place of each mail's own."`
	RelayCA            string       `name:"relay-ca" placeholder:"FILE" help:"The certificates to trust for that server, as PEM, in place of the system's."`
	RelayPlaintextAuth bool         `help:"Send the password without TLS to a server beyond loopback."`

	Forward       bool        `help:"Pass each new mail on to its allowed recipients."`
	ForwardFilter searchQuery `placeholder:"SEARCH" help:"Forward only mail that matches this search. Implies --forward."`
}

type webhookFlags struct {
	Webhook       []webhook.URL  `placeholder:"URL" help:"Post each new mail here. May be repeated."`
	WebhookSecret webhook.Secret `placeholder:"whsec_BASE64" help:"Sign each webhook, as Standard Webhooks describes."`
	WebhookFilter searchQuery    `placeholder:"SEARCH" help:"Post only mail that matches this, such as subject:invoice."`
}

// largestMaxSize is well below what SQLite and the parser can hold.
const largestMaxSize = 1 << 30

// Validate is called by kong after it has parsed the flags.
func (c *Config) Validate() error {
	if c.MaxSize < 1 || c.MaxSize > largestMaxSize {
		return errors.New("--max-size must be between 1 byte and 1GiB")
	}
	if c.NoSMTPAuth && c.SMTPAuth.isSet() {
		return errors.New("--no-smtp-auth hides the login that --smtp-auth requires; use only one")
	}
	if !match.IsDomain(c.Domain) {
		return fmt.Errorf("--domain %q is not a domain such as inbox.example.com", c.Domain)
	}
	return nil
}
