package imap_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/folder"
	"github.com/catcher-mail/catcher/internal/imap"
	"github.com/catcher-mail/catcher/internal/service"
)

// serve starts the server. Any password passes, except "panic", which makes the login panic.
func serve(t *testing.T, services *service.Set) (address string, stop func()) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	login := func(user, password string) (folder.Account, bool) {
		if password == "panic" {
			panic("a fault")
		}
		return folder.AccountOf(user), true
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() {
		done <- imap.New(services.Mail, services.Folders, login, slog.New(slog.DiscardHandler)).Serve(ctx, listener)
	}()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return listener.Addr().String(), stop
}

type client struct {
	t *testing.T
	net.Conn
	replies *bufio.Reader
}

func dial(t *testing.T, address string) *client {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	c := &client{t, conn, bufio.NewReader(conn)}
	c.reply()
	return c
}

// selected is a client that has logged in and selected INBOX.
func selected(t *testing.T, address, user string) *client {
	t.Helper()
	c := dial(t, address)
	c.ok("LOGIN " + user + " any")
	c.ok("SELECT inbox")
	return c
}

var literalAhead = regexp.MustCompile(`\{(\d+)\}$`)

// reply reads one reply, and shows each literal as «content».
func (c *client) reply() string {
	c.t.Helper()
	line, err := c.replies.ReadString('\n')
	if err != nil {
		c.t.Fatal(err)
	}
	line = strings.TrimSuffix(line, "\r\n")
	ahead := literalAhead.FindStringSubmatch(line)
	if ahead == nil {
		return line
	}
	size, _ := strconv.Atoi(ahead[1])
	literal := make([]byte, size)
	if _, err := io.ReadFull(c.replies, literal); err != nil {
		c.t.Fatal(err)
	}
	return strings.TrimSuffix(line, ahead[0]) + "«" + string(literal) + "»" + c.reply()
}

func (c *client) say(line string) { fmt.Fprintf(c, "%s\r\n", line) }

// do returns a command's untagged replies, with | between, and its status.
func (c *client) do(command string) (data, status string) {
	c.t.Helper()
	c.say("a " + command)
	var all []string
	for {
		line := c.reply()
		if status, done := strings.CutPrefix(line, "a "); done {
			return strings.Join(all, "|"), status
		}
		all = append(all, strings.TrimPrefix(line, "* "))
	}
}

func (c *client) ok(command string) string {
	c.t.Helper()
	data, status := c.do(command)
	if !strings.HasPrefix(status, "OK") {
		c.t.Fatalf("%s: %s", command, status)
	}
	return data
}

func (c *client) want(command, want string) {
	c.t.Helper()
	if got := c.ok(command); got != want {
		c.t.Errorf("%s\n got %q\nwant %q", command, got, want)
	}
}

func (c *client) await(want string) {
	c.t.Helper()
	if got := c.reply(); got != want {
		c.t.Fatalf("got %q, want %q", got, want)
	}
}
