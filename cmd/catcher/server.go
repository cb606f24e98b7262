package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/store"
)

// maxMaxSize is well inside what SQLite and the parser can hold.
const maxMaxSize = 1 << 30

// server is the whole program, with its database open and its ports bound.
type server struct {
	settings    *serveCommand
	log         *slog.Logger
	db          *store.Store
	box         *inbox.Inbox
	logins      peerLogins
	certificate []byte       // public, as PEM; nil without TLS
	release     api.Releaser // nil without --relay

	targets            []follow.Target
	webhooks, forwards follow.Outcomes

	listeners map[string]net.Listener // by flag
	tasks     []func(context.Context) error
}

func (settings *serveCommand) Validate() error {
	if settings.MaxSize < 1 || settings.MaxSize > maxMaxSize {
		return errors.New("--max-size must be between 1 byte and 1GiB")
	}
	if !isDomain(settings.Domain) {
		return fmt.Errorf("--domain %q is not a domain such as inbox.example.com", settings.Domain)
	}
	return nil
}

func (settings *serveCommand) Run(c *console) error {
	s, err := open(settings, slog.New(slog.NewTextHandler(c.stderr, &slog.HandlerOptions{Level: settings.LogLevel})))
	if err != nil {
		return err
	}
	return s.run(c.ctx)
}

// open does all that can fail because of a setting, before anything is served.
func open(settings *serveCommand, log *slog.Logger) (*server, error) {
	retention := store.Retention{
		MaxMessages: int64(settings.MaxMessages), MaxAge: time.Duration(settings.MaxAge), MaxBytes: int64(settings.MaxDBSize),
	}
	logins, err := settings.adoptPeer(log)
	if err != nil {
		return nil, err
	}
	db, err := settings.openStore(retention, log)
	if err != nil {
		return nil, fmt.Errorf("%w; or name another file with --db", err)
	}
	s := &server{settings: settings, log: log, db: db, logins: logins, listeners: map[string]net.Listener{}}
	s.box = inbox.New(db, inbox.Options{Domain: settings.Domain, MaxSize: int64(settings.MaxSize), Checks: settings.checkOptions()}, log)
	for _, openDoor := range []func() error{
		s.openSMTP,
		s.openRelay,
		s.openMailboxes,
		s.openHTTP,      // after the other ports, which its pages name
		s.openFollowers, // once nothing else can fail, since it forgets the targets that are not named
	} {
		if err := openDoor(); err != nil {
			return nil, errors.Join(err, s.close())
		}
	}
	return s, nil
}

// listen binds a flag's address, unless it is empty, and has serve run on it.
func (s *server) listen(flag string, at address, serve func(context.Context, net.Listener) error) error {
	if at == "" {
		return nil
	}
	// Keep-alive probes would cost four system calls for each connection; idle timeouts do their job.
	listener, err := (&net.ListenConfig{KeepAlive: -1}).Listen(context.Background(), "tcp", string(at))
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("%s is already in use: stop the program that has it, or choose another port with --%s", at, flag)
	} else if err != nil {
		return fmt.Errorf("%w; choose another address with --%s", err, flag)
	}
	s.listeners[flag] = listener
	if listener, err = s.secure(flag, listener); err != nil {
		return err
	}
	s.tasks = append(s.tasks, func(ctx context.Context) error { return serve(ctx, listener) })
	return nil
}

// bound is the address that a flag's listener got, or "" if it has none.
func (s *server) bound(flag string) address {
	if listener, ok := s.listeners[flag]; ok {
		return address(listener.Addr().String())
	}
	return ""
}

// run serves until ctx ends or a task fails. The doors drain first, and the database closes last.
func (s *server) run(ctx context.Context) error {
	s.announce()
	tasks, ctx := errgroup.WithContext(ctx)
	for _, task := range s.tasks {
		tasks.Go(func() error { return task(ctx) })
	}
	return errors.Join(tasks.Wait(), s.close())
}

func (s *server) close() error {
	for _, listener := range s.listeners {
		_ = listener.Close() // its door has closed it already, if it ran
	}
	return s.db.Close()
}

func (s *server) announce() {
	url := scheme(s.settings.peer.HTTP.HasTLS()) + s.bound("http").local() + string(s.settings.BasePath)
	fields := []any{"url", url + "/", "db", s.settings.DB}
	for _, flag := range []string{"smtp", "http", "starttls", "smtps", "imap", "pop3"} {
		if at := s.bound(flag); at != "" {
			fields = append(fields, flag, string(at))
		}
	}
	s.log.Info("catcher is ready", fields...)
	if inContainer() {
		leaveURL(url)
	} else if !s.listeners["http"].Addr().(*net.TCPAddr).IP.IsLoopback() && s.settings.Auth.check == nil {
		s.log.Warn("the HTTP port is open beyond loopback, so anyone who can reach it can read all mail; set --auth")
	}
}
