package main

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/compat"
	"github.com/catcher-mail/catcher/internal/guard"
	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/mcp"
	"github.com/catcher-mail/catcher/internal/metrics"
	"github.com/catcher-mail/catcher/internal/web"
)

const shutdownGrace = time.Second

func (s *server) openHTTP() error {
	return s.listen("http", s.settings.HTTP, s.serveHTTP)
}

// routes puts every HTTP door on one port.
func (s *server) routes() http.Handler {
	base := string(s.settings.BasePath)
	mux := http.NewServeMux()
	// A door is built when it is first used: most runs use few of them, and all would cost memory and time at the start.
	mount := func(paths []string, build func() http.Handler) {
		door := sync.OnceValue(build)
		for _, path := range paths {
			mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { door().ServeHTTP(w, r) })
		}
	}
	mux.Handle("/healthz", api.Health(s.box))
	mount(api.Paths, func() http.Handler {
		return api.New(s.box, api.Options{BasePath: base, Version: version(), Certificate: s.certificate, Release: s.release})
	})
	mount(compat.Paths, func() http.Handler {
		return compat.New(s.box, compat.Options{BasePath: base, Version: version(), Label: s.settings.peer.Label})
	})
	mount(mcp.Paths, func() http.Handler { return mcp.New(s.box, version()) })
	mount(metrics.Paths, func() http.Handler { return metrics.New(s.box, &s.webhooks, &s.forwards) })
	mount(web.Paths, s.inspector)
	return mux
}

func (s *server) serveHTTP(ctx context.Context, listener net.Listener) error {
	web := &http.Server{
		Handler: guard.New(s.routes(), guard.Options{
			AllowedHosts: s.settings.AllowedHosts, AllowedOrigins: s.settings.AllowedOrigins,
			BasePath: string(s.settings.BasePath), Login: s.settings.Auth.check, OwnLogins: s.logins.routes,
			MaxBody: s.box.MaxSize() + 1<<20,
		}),
		BaseContext:       func(net.Listener) context.Context { return ctx }, // so that stopping releases waiting requests
		ReadHeaderTimeout: 30 * time.Second,
		WriteTimeout:      2*inbox.MaxWait + time.Minute, // an expectation may wait, then settle
		IdleTimeout:       10 * time.Minute,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	served := make(chan error, 1)
	go func() { served <- web.Serve(listener) }()
	select {
	case err := <-served:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if web.Shutdown(grace) != nil {
		_ = web.Close() // cuts off stalled readers; the listener is closed already
	}
	<-served
	return nil
}
