// Package smtp receives mail over SMTP.
//
// Each sender's bytes pass through these layers, on one goroutine:
//
//	socket      deadlines and shutdown
//	connection  TLS, buffering and the transcript
//	lineFilter  the net.Conn that go-smtp sees; it rewrites the lines that go-smtp would refuse or alter
//	go-smtp     the greeting, EHLO, the AUTH exchange, and parsing MAIL and RCPT
//	session     go-smtp's Session; it accepts or refuses, applies faults, and stores the mail or the attempt
//
// The session reads a mail's content straight from the connection; see session.Data.
package smtp

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"syscall"
	"time"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/mail"
)

// Options are the settings that all listeners share. The zero value is ready to use.
type Options struct {
	// Hostname is the name in the greeting; "catcher" if empty.
	Hostname string
	// Authenticate, if set, must accept a sender's credentials before MAIL. If nil, AUTH is optional and always passes.
	Authenticate func(user, password string) bool
	// HideAuth leaves AUTH out of the reply to EHLO. Some senders give up if it is offered and they have no credentials.
	HideAuth bool
	// IdleTimeout ends a connection that has neither sent nor received a byte for this long; 10 minutes if zero.
	IdleTimeout time.Duration
}

// Mode says when a listener uses TLS.
type Mode int

const (
	Plain           Mode = iota // never, and STARTTLS is not offered
	OfferStartTLS               // if the sender asks
	RequireStartTLS             // before AUTH and MAIL
	ImplicitTLS                 // from the first byte
)

// Security is one listener's use of TLS. Every mode except Plain needs a configuration with a certificate.
type Security struct {
	TLS  *tls.Config
	Mode Mode
}

func (s Security) offersStartTLS() bool { return s.Mode == OfferStartTLS || s.Mode == RequireStartTLS }

// Server receives mail and stores it.
type Server struct {
	mails   *mail.Service
	faults  *fault.Service
	maxSize int64
	opts    Options
	log     *slog.Logger
}

// New returns a server that stores mail through mails, and applies faults.
func New(mails *mail.Service, faults *fault.Service, opts Options, log *slog.Logger) *Server {
	opts.Hostname = cmp.Or(opts.Hostname, "catcher")
	opts.IdleTimeout = cmp.Or(opts.IdleTimeout, 10*time.Minute)
	return &Server{mails: mails, faults: faults, maxSize: mails.MaxSize(), opts: opts, log: log}
}

// Serve accepts mail on l until ctx ends. Then it closes l, sends 421 to idle connections, allows open transactions a
// second to finish, and returns nil once every connection is closed. It may run for several listeners at once.
func (s *Server) Serve(ctx context.Context, l net.Listener, sec Security) error {
	defer l.Close()
	if sec.Mode != Plain && sec.TLS == nil {
		return errors.New("serve SMTP: a TLS listener needs a certificate")
	}
	serving, stop := context.WithCancel(ctx)
	context.AfterFunc(serving, func() { l.Close() })

	server := s.newGoSMTPServer(sec)
	wrap := func(raw net.Conn) net.Conn { return s.newLineFilter(serving, raw, sec) }
	err := server.Serve(listener{Listener: l, wrap: wrap, onOutOfFiles: s.faults.OutOfFiles})
	stop()
	_ = server.Shutdown(context.Background()) // waits for the connections; its only error is that l is closed already
	if ctx.Err() != nil {
		return nil
	}
	return fmt.Errorf("accept SMTP connections on %s: %w", l.Addr(), err)
}

func (s *Server) newGoSMTPServer(sec Security) *gosmtp.Server {
	server := gosmtp.NewServer(gosmtp.BackendFunc(func(c *gosmtp.Conn) (gosmtp.Session, error) {
		// go-smtp asks for the session at EHLO, but attempts are recorded before that, so it exists already.
		return c.Conn().(*lineFilter).session, nil
	}))
	server.Domain = s.opts.Hostname
	server.ErrorLog = slog.NewLogLogger(s.log.Handler(), slog.LevelError)
	server.EnableSMTPUTF8 = true
	server.EnableDSN = true
	server.EnableREQUIRETLS = true  // accepts the parameter; EHLO does not offer it
	server.AllowInsecureAuth = true // TLS is below the line filter, so go-smtp never sees it
	server.MaxLineLength = 0        // buffer.readLine has the limit

	// With a limit, go-smtp would refuse a large SIZE at MAIL, before we know which test is waiting for the mail.
	// The session refuses it at RCPT, and the line filter adds the limit to the reply to EHLO.
	server.MaxMessageBytes = 0

	if sec.offersStartTLS() {
		server.TLSConfig = sec.TLS // makes EHLO offer STARTTLS, which the line filter handles
	}
	return server
}

// newLineFilter builds the layers for one sender.
func (s *Server) newLineFilter(ctx context.Context, raw net.Conn, sec Security) *lineFilter {
	socket := &socket{Conn: raw, idleTimeout: s.opts.IdleTimeout, onFirstBytes: s.faults.SenderConnected}
	conn := newConnection(ctx, socket, sec)
	return &lineFilter{Conn: raw, conn: conn, session: &session{server: s, conn: conn}}
}

// listener wraps each connection that it accepts.
type listener struct {
	net.Listener
	wrap         func(net.Conn) net.Conn
	onOutOfFiles func()
}

func (l listener) Accept() (net.Conn, error) {
	raw, err := l.Listener.Accept()
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		l.onOutOfFiles()
	}
	if err != nil {
		return nil, err
	}
	return l.wrap(raw), nil
}
