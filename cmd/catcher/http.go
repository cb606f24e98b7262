package main

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/mail"
)

const (
	shutdownTimeout = time.Second
	requestOverhead = 1 << 20 // how much larger than --max-size a request body may be
)

func serveHTTP(handler http.Handler, log *slog.Logger) serveFunc {
	return func(ctx context.Context, listener net.Listener) error {
		httpServer := &http.Server{
			Handler:           handler,
			BaseContext:       func(net.Listener) context.Context { return ctx }, // stopping ends waiting requests
			ReadHeaderTimeout: 30 * time.Second,
			WriteTimeout:      2*mail.MaxWait + time.Minute, // an expectation may wait, then settle
			IdleTimeout:       10 * time.Minute,
			ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		}
		served := make(chan error, 1)
		go func() { served <- httpServer.Serve(listener) }()
		select {
		case err := <-served:
			return err
		case <-ctx.Done():
			shutDown(httpServer)
			<-served
			return nil
		}
	}
}

// shutDown lets open requests finish, then disconnects the clients that are left.
func shutDown(httpServer *http.Server) {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	if err := httpServer.Shutdown(ctx); err != nil {
		_ = httpServer.Close() // its only error is that the listener is closed already
	}
}

func mount(mux *http.ServeMux, patterns []string, handler http.Handler) {
	for _, pattern := range patterns {
		mux.Handle(pattern, handler)
	}
}

// lazyHandler builds a handler on its first request.
func lazyHandler(build func() http.Handler) http.Handler {
	handler := sync.OnceValue(build)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler().ServeHTTP(w, r)
	})
}

// localURL returns the URL at which a program on this machine reaches an HTTP listener.
func localURL(listener address, https bool) string {
	if https {
		return "https://" + listener.local()
	}
	return "http://" + listener.local()
}
