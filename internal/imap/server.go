// Package imap lets mail clients read caught mail over IMAP4rev1 (RFC 3501).
package imap

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/catcher-mail/catcher/internal/inbox"
)

// Server is the IMAP door.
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
	// Each session holds a read lock. The library starts them, perhaps after Serve has returned, which rules out a WaitGroup.
	var sessions sync.RWMutex
	defer sessions.Lock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = listener.Close() })

	return imapserver.New(&imapserver.Options{
		Caps:         imap.CapSet{imap.CapIMAP4rev1: {}, imap.CapUIDPlus: {}, imap.CapESearch: {}, imap.CapNamespace: {}},
		InsecureAuth: true,
		Logger:       libraryLog{s.log},
		NewSession: func(conn *imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			if !sessions.TryRLock() {
				return nil, nil, &imap.Error{Type: imap.StatusResponseTypeBye, Text: "catcher is stopping"}
			}
			keep := context.AfterFunc(ctx, func() { _ = conn.NetConn().Close() })
			return &session{Server: s, ctx: ctx, end: func() { keep(); sessions.RUnlock() }}, nil, nil
		},
	}).Serve(listener)
}

// libraryLog leaves out the details of all but a panic, since they can quote what a client sent.
type libraryLog struct{ log *slog.Logger }

func (l libraryLog) Printf(format string, args ...any) {
	if strings.HasPrefix(format, "panic") {
		l.log.Error("IMAP connection failed", "error", fmt.Sprintf(format, args...))
		return
	}
	step, _, _ := strings.Cut(format, ":")
	l.log.Debug("IMAP client failed", "step", step)
}

func no(code imap.ResponseCode, text string) error {
	return &imap.Error{Type: imap.StatusResponseTypeNo, Code: code, Text: text}
}

// failed words an error of the service for the client.
func (s *Server) failed(err error) error {
	if err == nil {
		return nil
	}
	return no(imap.ResponseCodeUnavailable, strings.Join(strings.Fields(s.box.Refusal(err).Error()), " "))
}
