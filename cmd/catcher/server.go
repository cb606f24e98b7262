package main

import (
	"context"
	"errors"
	"log/slog"
	"net"

	"golang.org/x/sync/errgroup"

	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/store"
)

// server is the whole program, with its database open and its ports bound.
type server struct {
	config    *Config
	log       *slog.Logger
	db        *store.Store
	services  *service.Set
	providers *providerSet

	webhooks, forwards follow.Outcomes

	listeners map[string]net.Listener       // by flag name
	tasks     []func(context.Context) error // each runs until its context ends
}

// run serves until ctx ends or a task fails. The tasks end first, and the database closes last.
func (s *server) run(ctx context.Context) error {
	defer raiseHeapFloor()()
	s.announce()
	group, ctx := errgroup.WithContext(ctx)
	for _, task := range s.tasks {
		group.Go(func() error { return task(ctx) })
	}
	err := group.Wait()
	s.services.DelayedDeletes.Finish()
	return errors.Join(err, s.close())
}

func (s *server) close() error {
	for _, listener := range s.listeners {
		_ = listener.Close() // already closed if it was served
	}
	return s.db.Close()
}

// announce tells the user where the server is.
func (s *server) announce() {
	url := localURL(s.bound("http"), s.config.HTTPS) + string(s.config.BasePath)
	fields := []any{"url", url + "/", "db", s.config.DB}
	for _, port := range s.config.ports() {
		if port.address != "" {
			fields = append(fields, port.flag, string(s.bound(port.flag)))
		}
	}
	s.log.Info("catcher is ready", fields...)

	if inContainer() {
		s.announceInContainer(url)
		return
	}
	isOpen := s.isOpenBeyondLoopback("http") || s.isOpenBeyondLoopback("ui-bind-addr")
	if isOpen && !s.config.Auth.isSet() {
		s.log.Warn("the HTTP port is open beyond loopback, so anyone who can reach it can read all mail; set --auth")
	}
}
