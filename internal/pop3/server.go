// Package pop3 lets mail clients read caught mail over POP3 (RFC 1939).
package pop3

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/migadu/go-pop3/pop3server"

	"github.com/catcher-mail/catcher/internal/folder"
	"github.com/catcher-mail/catcher/internal/problem"
)

// acceptPause is the wait after a failed Accept, which usually means that file descriptors have run out.
const acceptPause = 50 * time.Millisecond

// Server is the POP3 server.
type Server struct {
	folders *folder.Service
	login   folder.Login
	log     *slog.Logger
}

// New returns a server that checks credentials with login.
func New(folders *folder.Service, login folder.Login, log *slog.Logger) *Server {
	return &Server{folders: folders, login: login, log: log}
}

// Serve accepts clients until ctx ends. It then closes their connections, and waits for their commands to end.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	library := pop3server.New(pop3server.Options{
		NewSession: func(*pop3server.Conn) (pop3server.Session, error) {
			return &session{Server: s, ctx: ctx}, nil
		},
		UnknownCommandHandler: hangUpOnHTTP,
		Greeting:              "catcher POP3 ready",
		MaxLineLength:         maxLineLength,
		InsecureAuth:          true,
		StrictSessionErrors:   true,
		Logger:                s.log,
	})
	// The library's own Serve would wait for idle clients at shutdown.
	var clients sync.WaitGroup
	defer clients.Wait()
	stopWatching := context.AfterFunc(ctx, func() { _ = listener.Close() })
	defer stopWatching()
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil
		}
		if err != nil {
			s.log.Warn("cannot accept a POP3 client", "error", err)
			time.Sleep(acceptPause)
			continue
		}
		clients.Go(func() {
			stopWatching := context.AfterFunc(ctx, func() { _ = conn.Close() })
			defer stopWatching()
			library.ServeConn(newOAuthConn(conn))
		})
	}
}

// hangUpOnHTTP ends a connection at an HTTP request line. Any web page can make a browser post to this port, with
// commands in the request's body.
func hangUpOnHTTP(_ context.Context, conn *pop3server.Conn, _ string, args []string) (handled, hangUp bool) {
	if len(args) == 0 || !strings.HasPrefix(args[len(args)-1], "HTTP/") {
		return false, false
	}
	conn.Err("This port speaks POP3; the UI and the API are on the --http port")
	return true, true
}

// clientError converts an error from the service to an -ERR response. It returns nil for nil.
func (s *Server) clientError(err error) error {
	if err == nil {
		return nil
	}
	return &pop3server.Error{Code: "SYS/TEMP", Message: problem.Logged(s.log, err).Error()}
}
