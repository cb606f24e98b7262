package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"time"
)

// smtpConn waits for each reply before it sends the next command, as mail libraries do.
// Not every server offers PIPELINING.
type smtpConn struct {
	net.Conn
	in      *bufio.Reader
	scratch []byte
}

func dialSMTP(addr string) (*smtpConn, error) {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return nil, err
	}
	c := &smtpConn{Conn: conn, in: bufio.NewReaderSize(conn, 512)}
	_ = c.SetDeadline(time.Now().Add(serverTimeout)) // A broken connection fails the read too.
	err = c.expect("220")
	if err == nil {
		err = c.command("250", "EHLO app.example.com")
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// send adds the To header itself, so that a mail built ahead of time can go to any address.
func (c *smtpConn) send(to string, m *mail) error {
	_ = c.SetDeadline(time.Now().Add(serverTimeout))
	if err := c.command("250", "MAIL FROM:<", m.from, ">"); err != nil {
		return err
	}
	if err := c.command("250", "RCPT TO:<", to, ">"); err != nil {
		return err
	}
	if err := c.command("354", "DATA"); err != nil {
		return err
	}
	data := net.Buffers{c.line("To: ", to), m.data}
	if _, err := data.WriteTo(c.Conn); err != nil {
		return err
	}
	return c.expect("250")
}

func (c *smtpConn) quit() error {
	defer c.Close()
	return c.command("221", "QUIT")
}

func (c *smtpConn) command(code string, words ...string) error {
	if _, err := c.Write(c.line(words...)); err != nil {
		return err
	}
	return c.expect(code)
}

func (c *smtpConn) line(words ...string) []byte {
	c.scratch = c.scratch[:0]
	for _, word := range words {
		c.scratch = append(c.scratch, word...)
	}
	c.scratch = append(c.scratch, "\r\n"...)
	return c.scratch
}

func (c *smtpConn) expect(code string) error {
	for {
		line, err := c.in.ReadSlice('\n')
		if err != nil {
			return fmt.Errorf("read SMTP reply: %w", err)
		}
		if !bytes.HasPrefix(line, []byte(code)) {
			return fmt.Errorf("SMTP reply %q, want %s", bytes.TrimSpace(line), code)
		}
		if line[len(code)] != '-' {
			return nil
		}
	}
}
