// Package imap lets mail clients read caught mail over IMAP4rev1 (RFC 3501).
package imap

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/catcher-mail/catcher/internal/folder"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/problem"
)

// Server is the IMAP server.
type Server struct {
	mails   *mail.Service
	folders *folder.Service
	login   folder.Login
	log     *slog.Logger
}

// New returns a server that checks credentials with login.
func New(mails *mail.Service, folders *folder.Service, login folder.Login, log *slog.Logger) *Server {
	return &Server{mails: mails, folders: folders, login: login, log: log}
}

// Serve accepts clients until ctx ends. It then closes their connections, and waits for their commands to end.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	var sessions sessionGroup
	defer sessions.closeAndWait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = listener.Close() })

	newSession := func(conn *imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
		if !sessions.add() {
			return nil, nil, &imap.Error{Type: imap.StatusResponseTypeBye, Text: "catcher is stopping"}
		}
		stopWatching := context.AfterFunc(ctx, func() { _ = conn.NetConn().Close() })
		onClose := func() {
			stopWatching()
			sessions.done()
		}
		return &session{Server: s, ctx: ctx, onClose: onClose}, nil, nil
	}
	server := imapserver.New(&imapserver.Options{
		Caps:         imap.CapSet{imap.CapIMAP4rev1: {}, imap.CapUIDPlus: {}, imap.CapESearch: {}, imap.CapNamespace: {}},
		InsecureAuth: true,
		Logger:       libraryLog{s.log},
		NewSession:   newSession,
	})
	return server.Serve(listenerWithoutUTF8{listener})
}

// libraryLog logs go-imap's errors. It leaves out the details, which can quote a client's input, except for a panic.
type libraryLog struct{ log *slog.Logger }

func (l libraryLog) Printf(format string, args ...any) {
	if strings.HasPrefix(format, "panic") {
		l.log.Error("IMAP connection failed", "error", fmt.Sprintf(format, args...))
		return
	}
	step, _, _ := strings.Cut(format, ":")
	l.log.Debug("IMAP client failed", "step", step)
}

// no returns a NO response.
func no(code imap.ResponseCode, text string) error {
	return &imap.Error{Type: imap.StatusResponseTypeNo, Code: code, Text: text}
}

// clientError converts an error from the service to a NO response. It returns nil for nil.
func (s *Server) clientError(err error) error {
	if err == nil {
		return nil
	}
	oneLine := strings.Join(strings.Fields(problem.Logged(s.log, err).Error()), " ")
	return no(imap.ResponseCodeUnavailable, oneLine)
}
