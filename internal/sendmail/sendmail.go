// Package sendmail replaces the sendmail command: it reads a mail and sends it to a catcher over SMTP.
package sendmail

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	gosmtp "github.com/emersion/go-smtp"
	"github.com/spf13/pflag"

	"github.com/catcher-mail/catcher/internal/message"
)

// The exit codes of sysexits.h, by which callers tell whether to try again.
const (
	exitUsage     = 64
	exitBadMail   = 65
	exitRefused   = 69
	exitTemporary = 75
)

const (
	dialTimeout = 10 * time.Second
	sendTimeout = 10 * time.Minute
)

var errNoRecipient = errors.New("the mail has no recipient: name one as an argument, or in a To, Cc or Bcc header")

// exitError is an error with the exit code that the process should end with.
type exitError struct {
	error
	code int
}

func (e exitError) ExitCode() int { return e.code }

// Run does what the arguments ask. server is the default, for when neither they nor the environment name one.
func Run(args []string, server string, stdin io.Reader, stdout io.Writer) error {
	r, err := parseFlags(args, server)
	if errors.Is(err, pflag.ErrHelp) {
		_, err = io.WriteString(stdout, usage)
		return err
	}
	if err != nil {
		return exitError{fmt.Errorf("%w (see catcher sendmail --help)", err), exitUsage}
	}
	if r.speakSMTP {
		return withConnection(r.server, func(conn connection) error { return proxy(conn, stdin, stdout) })
	}

	mail, err := io.ReadAll(stdin)
	if err != nil {
		return fmt.Errorf("read the mail: %w", err)
	}
	if r.toHeaders || len(r.to) == 0 {
		r.to = withHeaderRecipients(r.to, mail)
		mail = message.WithoutFields(mail, "Bcc")
	}
	if len(r.to) == 0 {
		return exitError{errNoRecipient, exitBadMail}
	}
	return withConnection(r.server, func(conn connection) error { return send(conn, r.from, r.to, mail) })
}

// withHeaderRecipients adds the addresses of To, Cc and Bcc that are not in the list yet.
func withHeaderRecipients(named []string, mail []byte) []string {
	all := slices.Clone(named)
	for _, address := range message.ReadHead(mail).Envelope("").To {
		isNamed := slices.ContainsFunc(named, func(other string) bool { return strings.EqualFold(other, address) })
		if !isNamed {
			all = append(all, address)
		}
	}
	return all
}

// connection is a TCP connection or a Unix socket's.
type connection interface {
	net.Conn
	CloseWrite() error
}

// dial takes host:port or unix:PATH.
func dial(server string) (net.Conn, error) {
	if path, isSocket := strings.CutPrefix(server, "unix:"); isSocket {
		return net.DialTimeout("unix", path, dialTimeout)
	}
	return net.DialTimeout("tcp", server, dialTimeout)
}

// withConnection calls use on a connection to the server, and adds the exit code to any error.
func withConnection(server string, use func(connection) error) error {
	conn, err := dial(server)
	if err != nil {
		return exitError{fmt.Errorf("%w; start catcher, or name its SMTP port with -S HOST:PORT", err), exitTemporary}
	}
	defer conn.Close()

	err = use(conn.(connection))
	if err == nil {
		return nil
	}
	code := exitTemporary
	if reply, ok := errors.AsType[*gosmtp.SMTPError](err); ok && reply.Code >= 500 {
		code = exitRefused
	}
	return exitError{fmt.Errorf("send to %s: %w", server, err), code}
}

// send never uses STARTTLS, because it could not verify catcher's self-signed certificate.
func send(conn net.Conn, from string, to []string, mail []byte) error {
	// The client's own timeouts cover the replies, but not writing the content.
	timeout := time.AfterFunc(sendTimeout, func() { conn.Close() })
	defer timeout.Stop()

	client := gosmtp.NewClient(conn)
	client.CommandTimeout = sendTimeout // a fault rule may delay a reply for longer than the default
	if err := client.SendMail(from, to, bytes.NewReader(mail)); err != nil {
		return fmt.Errorf("mail for %.300q: %w", strings.Join(to, ", "), err)
	}
	_ = client.Quit() // the mail is stored already
	return nil
}
