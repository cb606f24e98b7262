package smtp_test

import (
	"crypto/tls"
	"encoding/base64"
	"io"
	"net"
	"net/textproto"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Pieces of scripts. A script alternates bytes to send with the codes of the replies that they must get.
const (
	ehlo = "EHLO app.example.com\r\n"
	from = "MAIL FROM:<shop@example.com>\r\n"
	to   = "RCPT TO:<buyer@example.com>\r\n"
	data = "DATA\r\n"
	body = "Subject: Receipt\r\n\r\nThank you.\r\n"
	dot  = ".\r\n"
	quit = "QUIT\r\n"

	envelope = ehlo + from + to
)

func bdat(chunk, last string) string {
	return "BDAT " + strconv.Itoa(len(chunk)) + last + "\r\n" + chunk
}

func b64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) + "\r\n" }

// client speaks SMTP byte for byte.
type client struct {
	t    *testing.T
	conn net.Conn
	text *textproto.Conn
}

// connect opens a connection and leaves the greeting unread.
func (srv *testServer) connect(t *testing.T) *client {
	t.Helper()
	conn, err := net.Dial("tcp", srv.address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute)) // a hang becomes a failure
	return &client{t, conn, textproto.NewConn(conn)}
}

func (srv *testServer) dial(t *testing.T) *client {
	t.Helper()
	c := srv.connect(t)
	c.play("", "220")
	return c
}

// play runs a script and returns the text of its last reply.
func (c *client) play(script ...string) (text string) {
	c.t.Helper()
	for i := 0; i < len(script); i += 2 {
		if _, err := io.WriteString(c.conn, script[i]); err != nil {
			c.t.Fatalf("send %.80q: %v", script[i], err)
		}
		for want := range strings.FieldsSeq(script[i+1]) {
			code, message, err := c.text.ReadResponse(0)
			if text = message; err != nil || strconv.Itoa(code) != want {
				c.t.Fatalf("after %.80q: got %d %s (error %v), want %s", script[i], code, text, err, want)
			}
		}
	}
	return text
}

func (c *client) startTLS(config *tls.Config) {
	c.conn = tls.Client(c.conn, config)
	c.text = textproto.NewConn(c.conn)
}

// wantClosed waits for the server to close the connection with nothing more to say.
func (c *client) wantClosed() {
	c.t.Helper()
	if rest, err := io.ReadAll(c.text.R); len(rest) > 0 || err != nil {
		c.t.Fatalf("want the end of the connection, got %q (error %v)", rest, err)
	}
}

// hangUp stops sending, and waits until the server is done with the connection.
func (c *client) hangUp() {
	c.t.Helper()
	c.closeWrite()
	c.wantClosed()
}

func (c *client) closeWrite() { _ = c.conn.(*net.TCPConn).CloseWrite() }
