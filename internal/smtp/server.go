// Package smtp is the door that mail comes in by.
//
// go-smtp accepts connections, greets, negotiates EHLO and AUTH, and calls the session in transaction.go and
// deliver.go. It is stricter and slower than a catcher may be, so it never touches a socket: it talks to a conn, which
// hands it one tidied command at a time, and which reads addresses and content and runs TLS by itself.
package smtp

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/catcher-mail/catcher/internal/inbox"
)

// Options are the settings that all listeners share. The zero value is ready to use.
type Options struct {
	// Hostname is the name in the greeting; "catcher" if empty.
	Hostname string
	// Authenticate, if set, must pass a sender's credentials before MAIL. If nil, any credentials pass, and so do none.
	Authenticate func(user, password string) bool
	// IdleTimeout ends a connection that has neither sent nor taken a byte for this long; 10 minutes if zero.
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

// Security is one listener's use of TLS. Every mode but Plain needs a configuration with a certificate.
type Security struct {
	TLS  *tls.Config
	Mode Mode
}

func (s Security) offersStartTLS() bool { return s.Mode == OfferStartTLS || s.Mode == RequireStartTLS }

// Server delivers what senders send to an inbox.
type Server struct {
	box  *inbox.Inbox
	opts Options
	log  *slog.Logger
}

// New returns a server that delivers to box.
func New(box *inbox.Inbox, opts Options, log *slog.Logger) *Server {
	opts.Hostname = cmp.Or(opts.Hostname, "catcher")
	opts.IdleTimeout = cmp.Or(opts.IdleTimeout, 10*time.Minute)
	return &Server{box: box, opts: opts, log: log}
}

// Serve takes mail on l until ctx ends. Then it closes l, sends idle connections 421, gives open transactions a second
// to finish, and returns nil once every connection is gone. It may run for several listeners at once.
func (s *Server) Serve(ctx context.Context, l net.Listener, sec Security) error {
	defer l.Close()
	if sec.Mode != Plain && sec.TLS == nil {
		return errors.New("serve SMTP: a TLS listener needs a certificate")
	}
	serving, stop := context.WithCancel(ctx)
	context.AfterFunc(serving, func() { l.Close() })

	engine := s.engine(sec)
	err := engine.Serve(listener{l, func(raw net.Conn) net.Conn { return newConn(serving, s, sec, raw) }})
	stop()
	_ = engine.Shutdown(context.Background()) // waits for the connections; its only error is that l is closed already
	if ctx.Err() != nil {
		return nil
	}
	return fmt.Errorf("accept SMTP connections on %s: %w", l.Addr(), err)
}

func (s *Server) engine(sec Security) *gosmtp.Server {
	engine := gosmtp.NewServer(gosmtp.BackendFunc(func(c *gosmtp.Conn) (gosmtp.Session, error) {
		return c.Conn().(*conn), nil
	}))
	engine.Domain = s.opts.Hostname
	engine.ErrorLog = slog.NewLogLogger(s.log.Handler(), slog.LevelError)
	engine.MaxLineLength = 0 // wire enforces it
	engine.AllowInsecureAuth = true

	// These only shape the reply to EHLO: go-smtp sees no parameter, no content and no STARTTLS.
	engine.MaxMessageBytes = s.box.MaxSize()
	engine.EnableSMTPUTF8 = true
	engine.EnableDSN = true
	if sec.offersStartTLS() {
		engine.TLSConfig = sec.TLS
	}
	return engine
}

// listener wraps each connection that it accepts.
type listener struct {
	net.Listener
	wrap func(net.Conn) net.Conn
}

func (l listener) Accept() (net.Conn, error) {
	raw, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return l.wrap(raw), nil
}
