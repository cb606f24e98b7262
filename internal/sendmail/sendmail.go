// Package sendmail stands in for the sendmail command: it reads a mail and passes it to a catcher over SMTP.
package sendmail

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/smtp"
	"net/textproto"
	"time"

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

type failure struct {
	error
	code int
}

func (f failure) ExitCode() int { return f.code }

// Run does what the arguments ask. server is the address to use where they and the peers' variables name none.
func Run(args []string, server string, stdin io.Reader, stdout io.Writer) error {
	r, err := parseFlags(args, server)
	if errors.Is(err, pflag.ErrHelp) {
		_, err = io.WriteString(stdout, usage)
		return err
	} else if err != nil {
		return failure{fmt.Errorf("%w (see catcher sendmail --help)", err), exitUsage}
	}
	if r.speakSMTP {
		return r.connect(func(conn *net.TCPConn) error { return converse(conn, stdin, stdout) })
	}
	mail, err := io.ReadAll(stdin)
	if err != nil {
		return fmt.Errorf("read the mail: %w", err)
	}
	if r.to == nil {
		r.to, mail = message.ReadHead(mail).Envelope("").To, withoutBcc(mail)
	}
	if len(r.to) == 0 {
		return failure{errors.New("the mail has no recipient: name one as an argument, or in a To, Cc or Bcc header"), exitBadMail}
	}
	return r.connect(func(conn *net.TCPConn) error { return r.send(conn, mail) })
}

func (r request) connect(use func(*net.TCPConn) error) error {
	conn, err := net.DialTimeout("tcp", r.server, dialTimeout)
	if err != nil {
		return failure{fmt.Errorf("%w; start catcher, or name its SMTP port with -S HOST:PORT", err), exitTemporary}
	}
	defer conn.Close()
	if err = use(conn.(*net.TCPConn)); err == nil {
		return nil
	}
	code := exitTemporary
	if reply, ok := errors.AsType[*textproto.Error](err); ok && reply.Code >= 500 {
		code = exitRefused
	}
	return failure{fmt.Errorf("send to %s: %w", r.server, err), code}
}

// send is not smtp.SendMail, which would take up STARTTLS and then refuse a self-signed certificate.
func (r request) send(conn net.Conn, mail []byte) error {
	if err := conn.SetDeadline(time.Now().Add(sendTimeout)); err != nil {
		return err
	}
	client, err := smtp.NewClient(conn, "")
	if err != nil {
		return err
	}
	if err := client.Mail(r.from); err != nil {
		return err
	}
	for _, recipient := range r.to {
		if err := client.Rcpt(recipient); err != nil {
			return fmt.Errorf("recipient %q: %w", recipient, err)
		}
	}
	data, err := client.Data()
	if err != nil {
		return err
	}
	if _, err := data.Write(mail); err != nil {
		return err
	}
	if err := data.Close(); err != nil {
		return err
	}
	_ = client.Quit() // the mail is stored already
	return nil
}

// withoutBcc drops each Bcc field, with its folded lines, from the header.
func withoutBcc(mail []byte) []byte {
	kept := make([]byte, 0, len(mail))
	inBcc, read := false, 0
	for line := range bytes.Lines(mail) {
		if len(bytes.TrimRight(line, "\r\n")) == 0 {
			break
		}
		if line[0] != ' ' && line[0] != '\t' {
			name, _, isField := bytes.Cut(line, []byte(":"))
			inBcc = isField && bytes.EqualFold(bytes.TrimSpace(name), []byte("Bcc"))
		}
		if read += len(line); !inBcc {
			kept = append(kept, line...)
		}
	}
	return append(kept, mail[read:]...)
}
