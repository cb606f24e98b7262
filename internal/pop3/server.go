// Package pop3 lets mail clients read caught mail over POP3 (RFC 1939).
package pop3

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/migadu/go-pop3/pop3server"

	"github.com/catcher-mail/catcher/internal/inbox"
)

// acceptPause gives a shortage of file descriptors time to pass.
const acceptPause = 50 * time.Millisecond

// Server is the POP3 door.
type Server struct {
	box   *inbox.Inbox
	login inbox.Login
	log   *slog.Logger
}

// New makes the door.
func New(box *inbox.Inbox, login inbox.Login, log *slog.Logger) *Server {
	return &Server{box: box, login: login, log: log}
}

// Serve takes clients until ctx ends. It then hangs up on them, and returns when their commands have ended.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	library := pop3server.New(pop3server.Options{
		NewSession:          func(*pop3server.Conn) (pop3server.Session, error) { return &session{Server: s, ctx: ctx}, nil },
		Greeting:            "catcher POP3 ready",
		InsecureAuth:        true,
		StrictSessionErrors: true,
		Logger:              s.log,
	})
	// The library's own Serve would wait for idle clients at shutdown.
	var clients sync.WaitGroup
	defer clients.Wait()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil
		} else if err != nil {
			s.log.Warn("cannot accept a POP3 client", "error", err)
			time.Sleep(acceptPause)
			continue
		}
		clients.Go(func() {
			defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
			library.ServeConn(conn)
		})
	}
}

// failed words an error of the service for the client.
func (s *Server) failed(err error) error {
	if err == nil {
		return nil
	}
	return &pop3server.Error{Code: "SYS/TEMP", Message: s.box.Refusal(err).Error()}
}
