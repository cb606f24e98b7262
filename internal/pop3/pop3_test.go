package pop3_test

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/textproto"
	"strings"
	"sync"
	"testing"

	"github.com/catcher-mail/catcher/internal/folder"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/pop3"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

type client struct {
	*textproto.Conn
	t *testing.T
}

// serve starts the server, and returns a function that connects, and logs in unless the user is "".
func serve(t *testing.T, services *service.Set) (login func(user string) client, stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	anyone := func(user, _ string) (folder.Account, bool) { return folder.AccountOf(user), true }
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- pop3.New(services.Folders, anyone, slog.New(slog.DiscardHandler)).Serve(ctx, listener) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return func(user string) client {
		conn, err := textproto.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		_, _ = conn.ReadLine()
		c := client{conn, t}
		if user != "" {
			c.want("USER "+user, "+OK")
			c.want("PASS any", "+OK")
		}
		return c
	}, stop
}

// want checks how the status starts and, if any are given, the lines after it.
func (c client) want(command, status string, lines ...string) {
	c.t.Helper()
	_ = c.PrintfLine("%s", command)
	if got, err := c.ReadLine(); !strings.HasPrefix(got, status) {
		c.t.Fatalf("%s = %q, %v; want %q", command, got, err, status)
	}
	if len(lines) > 0 {
		if got, err := c.ReadDotLines(); strings.Join(got, "\n") != strings.Join(lines, "\n") {
			c.t.Errorf("%s = %q, %v; want %q", command, got, err, lines)
		}
	}
}

func TestReading(t *testing.T) {
	const text = "Subject: Hi\n\n.one\ntwo\n"
	services := servicetest.New(t)
	login, _ := serve(t, services)
	servicetest.Deliver(t, services, text, "reader@example.com")
	first := servicetest.Deliver(t, services, text, "buyer@example.com")
	bare, err := services.Mail.Deliver(message.Envelope{To: []string{"buyer@example.com"}}, message.Session{}, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	c := login("Buyer@example.com")
	c.want("STAT", "+OK 2 52")
	c.want("LIST", "+OK", "1 26", "2 26")
	c.want("UIDL", "+OK", "1 "+first.ID, "2 "+bare.ID)
	c.want("RETR 2", "+OK 26 ", "Subject: Hi", "", ".one", "two")
	c.want("TOP 1 0", "+OK", "Subject: Hi", "")
	c.want("TOP 2 1", "+OK", "Subject: Hi", "", ".one")
	c.want("RETR 3", "-ERR")
	if _, err := services.Mail.Delete([]string{first.ID}, "test"); err != nil {
		t.Fatal(err)
	}
	c.want("RETR 1", "-ERR The message has been deleted")
	login("all").want("STAT", "+OK 2 ")
}

func TestOnlyQuitRemovesAndOnlyFromOneMailbox(t *testing.T) {
	services := servicetest.New(t)
	login, stop := serve(t, services)
	for range 2 {
		servicetest.Deliver(t, services, "Subject: Hi\n\nText\n", "buyer@example.com", "reader@example.com")
	}
	unfinished := login("buyer@example.com")
	unfinished.want("DELE 2", "+OK")

	c := login("buyer@example.com")
	c.want("DELE 2", "+OK")
	c.want("RSET", "+OK")
	c.want("DELE 1", "+OK")
	c.want("RETR 1", "-ERR")
	c.want("LIST", "+OK", "2 21")
	c.want("QUIT", "+OK")
	login("reader@example.com").want("STAT", "+OK 2 ")

	stop()
	if line, err := unfinished.ReadLine(); err == nil {
		t.Errorf("an idle client got %q, and no hang-up", line)
	}
	login, _ = serve(t, services)
	login("buyer@example.com").want("STAT", "+OK 1 ")
}

func TestHangsUpOnHTTP(t *testing.T) {
	services := servicetest.New(t)
	login, _ := serve(t, services)
	servicetest.Deliver(t, services, "Subject: Hi\n\nText\n", "reader@example.com")
	const rest = " HTTP/1.1\r\nHost: localhost\r\n\r\nUSER reader@example.com\r\nPASS any\r\nDELE 1\r\nQUIT"
	for _, path := range []string{"/", "/" + strings.Repeat("a", 2000), "/" + strings.Repeat("a", 9000)} {
		browser := login("")
		_ = browser.PrintfLine("POST %s%s", path, rest)
		replies, _ := io.ReadAll(browser.R) // the hang-up may be a reset
		if strings.Contains(string(replies), "+OK") {
			t.Errorf("with a path of %d bytes, the body ran: %q", len(path), replies)
		}
	}
	c := login("reader@example.com")
	c.want("XUNKNOWN word", "-ERR")
	c.want("STAT", "+OK 1 ")
}
