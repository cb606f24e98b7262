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
	contentTimeout = 10 * time.Minute // RFC 5321 section 4.5.3.2.6: a shorter wait causes duplicates
	quitTimeout    = time.Second
)

// errNoFinalReply means that the server may or may not have accepted the mail.
var errNoFinalReply = errors.New("no reply came after the content")

// client is a connection to the relay server that is ready for mail.
//
// It uses net/smtp. go-smtp's client must decide on STARTTLS before it has seen whether the server offers it, and
// then greets as "localhost", which Google's relay refuses.
type client struct {
	conn         net.Conn
	smtp         *smtp.Client
	stopWatching func() bool // stops watching the context
}

// dial connects, starts TLS if the server offers it, and logs in. The connection is closed when ctx ends.
func dial(ctx context.Context, options Options) (*client, error) {
	dialer := net.Dialer{Timeout: replyTimeout}
	conn, err := dialer.DialContext(ctx, "tcp", options.Server.String())
	if err != nil {
		return nil, err
	}
	return newClient(ctx, conn, options)
}

func newClient(ctx context.Context, conn net.Conn, options Options) (*client, error) {
	c := &client{conn: conn}
	c.stopWatching = context.AfterFunc(ctx, func() { conn.Close() })
	c.setTimeout(replyTimeout)

	if err := c.greet(options); err != nil {
		c.close()
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
			return nil, fmt.Errorf("%w; name the server as its certificate does, and its authority with --relay-ca", err)
		}
		return nil, err
	}
	if err := c.logIn(options); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *client) greet(options Options) error {
	config := &tls.Config{ServerName: options.Server.host, RootCAs: options.Roots}
	stream := c.conn
	if options.Server.implicitTLS {
		stream = tls.Client(c.conn, config)
	}
	var err error
	c.smtp, err = smtp.NewClient(stream, options.Server.host)
	if err != nil {
		return wrapStep("greeting", err)
	}

	name, err := os.Hostname()
	if err != nil {
		name = "catcher"
	}
	if err := c.smtp.Hello(name); err != nil {
		return wrapStep("EHLO", err)
	}

	offered, _ := c.smtp.Extension("STARTTLS")
	if offered && !options.Server.implicitTLS {
		return wrapStep("STARTTLS", c.smtp.StartTLS(config))
	}
	return nil
}

func (c *client) mail(from string) error {
	c.setTimeout(replyTimeout)
	return wrapStep("MAIL FROM", c.smtp.Mail(from))
}

func (c *client) rcpt(address string) error {
	c.setTimeout(replyTimeout)
	return wrapStep("RCPT TO "+address, c.smtp.Rcpt(address))
}

func (c *client) data(content []byte) error {
	c.setTimeout(contentTimeout)
	w, err := c.smtp.Data()
	if err != nil {
		return wrapStep("DATA", err)
	}
	if _, err := w.Write(content); err != nil {
		return wrapStep("DATA", err)
	}
	err = w.Close()
	if err != nil && replyCode(err) == 0 {
		return fmt.Errorf("%w: %w", errNoFinalReply, err)
	}
	return wrapStep("DATA", err)
}

func (c *client) setTimeout(d time.Duration) {
	_ = c.conn.SetDeadline(time.Now().Add(d)) // fails only on a closed connection, which the next command reports
}

func (c *client) quit() {
	c.setTimeout(quitTimeout)
	_ = c.smtp.Quit() // every mail has had its reply
	c.close()
}

func (c *client) close() {
	c.stopWatching()
	c.conn.Close()
}

// wrapStep adds the step of the dialogue to an error. It returns nil for nil.
func wrapStep(step string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", step, err)
}

// replyCode returns the code of the server's refusal, or 0 for any other error.
func replyCode(err error) int {
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return reply.Code
	}
	return 0
}

// isPermanent reports whether the server has refused a mail for good. 530 does not count: it asks for a login or TLS
// (RFC 4954 section 6), and so is about our settings.
func isPermanent(err error) bool {
	code := replyCode(err)
	return code >= 500 && code != 530
}
