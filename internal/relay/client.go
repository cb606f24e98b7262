package relay

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/smtp"
	"net/textproto"
	"os"
	"time"
)

const (
	replyTimeout   = 30 * time.Second
	contentTimeout = 10 * time.Minute // RFC 5321 section 4.5.3.2.6: giving up sooner makes duplicates
	quitTimeout    = time.Second
)

// session is a connection that is ready for mail. It is on net/smtp because go-smtp's client cannot see whether
// STARTTLS is offered before it insists on it.
type session struct {
	conn    net.Conn
	client  *smtp.Client
	unwatch func() bool
}

// dial connects, encrypts where it can, and logs in. The session ends with ctx.
func dial(ctx context.Context, options Options) (*session, error) {
	conn, err := (&net.Dialer{Timeout: replyTimeout}).DialContext(ctx, "tcp", options.Server.String())
	if err != nil {
		return nil, err
	}
	return open(ctx, conn, options)
}

func open(ctx context.Context, conn net.Conn, options Options) (*session, error) {
	s := &session{conn: conn, unwatch: context.AfterFunc(ctx, func() { conn.Close() })}
	s.allow(replyTimeout)
	err := s.greet(options)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		err = fmt.Errorf("%w; name the server as its certificate does, and its authority with --relay-ca", err)
	}
	if err == nil {
		err = s.logIn(options)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) greet(options Options) (err error) {
	config := &tls.Config{ServerName: options.Server.host, RootCAs: options.Roots}
	stream := s.conn
	if options.Server.implicitTLS {
		stream = tls.Client(s.conn, config)
	}
	if s.client, err = smtp.NewClient(stream, options.Server.host); err != nil {
		return step("greeting", err)
	}
	name, err := os.Hostname() // Google's relay refuses net/smtp's "localhost"
	if err != nil {
		name = "catcher"
	}
	if err := s.client.Hello(name); err != nil {
		return step("EHLO", err)
	}
	if offered, _ := s.client.Extension("STARTTLS"); offered && !options.Server.implicitTLS {
		return step("STARTTLS", s.client.StartTLS(config))
	}
	return nil
}

func (s *session) begin(from string) error {
	s.allow(replyTimeout)
	return step("MAIL FROM", s.client.Mail(from))
}

func (s *session) addRecipient(address string) error {
	s.allow(replyTimeout)
	return step("RCPT TO "+address, s.client.Rcpt(address))
}

func (s *session) finish(content []byte) error {
	s.allow(contentTimeout)
	w, err := s.client.Data()
	if err == nil {
		_, err = w.Write(content)
	}
	if err == nil {
		err = w.Close()
	}
	return step("DATA", err)
}

func (s *session) allow(d time.Duration) { _ = s.conn.SetDeadline(time.Now().Add(d)) } // fails only once closed

func (s *session) quit() {
	s.allow(quitTimeout)
	_ = s.client.Quit() // every mail has had its answer
	s.close()
}

func (s *session) close() {
	s.unwatch()
	s.conn.Close()
}

func step(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

// replyCode is 0 for an error that is no reply.
func replyCode(err error) int {
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return reply.Code
	}
	return 0
}
