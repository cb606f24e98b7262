// Package servicetest gives tests the real services on a database of their own.
package servicetest

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/store"
)

// New starts the services with the default options. They are stopped when the test ends.
func New(t testing.TB) *service.Set { return NewWith(t, service.Options{}) }

// NewWith is New with options.
func NewWith(t testing.TB, options service.Options) *service.Set {
	t.Helper()
	services, _ := Open(t, filepath.Join(t.TempDir(), "mail.db"), options, store.Retention{})
	return services
}

// Open starts the services on a given file. stop lets a test restart them.
func Open(t testing.TB, path string, options service.Options, retention store.Retention) (_ *service.Set, stop func()) {
	t.Helper()
	log := slog.New(slog.DiscardHandler)
	db, err := store.Open(path, retention, log)
	if err != nil {
		t.Fatal(err)
	}
	services, err := service.New(db, options, log)
	if err != nil {
		t.Fatal(errors.Join(err, db.Close()))
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { services.Maintenance.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
		services.DelayedDeletes.Finish()
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	}
	t.Cleanup(stop)
	return services, stop
}

// Deliver stores a mail, written with plain line ends, for the given recipients or else those of its headers.
func Deliver(t testing.TB, services *service.Set, mail string, to ...string) *message.Summary {
	t.Helper()
	raw := strings.NewReader(strings.ReplaceAll(mail, "\n", "\r\n"))
	envelope := message.Envelope{From: "app@example.com", To: to}
	stored, err := services.Mail.Deliver(envelope, message.Session{Via: "smtp"}, raw)
	if err != nil {
		t.Fatal(err)
	}
	return stored
}
