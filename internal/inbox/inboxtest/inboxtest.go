// Package inboxtest gives tests the real service on a database of their own.
package inboxtest

import (
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// New starts a service with the default options. It is stopped when the test ends.
func New(t testing.TB) *inbox.Inbox { return NewWith(t, inbox.Options{}) }

// NewWith is New with options.
func NewWith(t testing.TB, options inbox.Options) *inbox.Inbox {
	t.Helper()
	box, _ := Open(t, filepath.Join(t.TempDir(), "mail.db"), options, store.Retention{})
	return box
}

// Open starts a service on a given file. stop lets a test restart it.
func Open(t testing.TB, path string, options inbox.Options, retention store.Retention) (box *inbox.Inbox, stop func()) {
	t.Helper()
	log := slog.New(slog.DiscardHandler)
	db, err := store.Open(path, retention, log)
	if err != nil {
		t.Fatal(err)
	}
	stop = func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	}
	t.Cleanup(stop)
	return inbox.New(db, options, log), stop
}

// Deliver stores a mail, written with plain line ends, for the given recipients or else those of its headers.
func Deliver(t testing.TB, box *inbox.Inbox, mail string, to ...string) *message.Summary {
	t.Helper()
	raw := strings.NewReader(strings.ReplaceAll(mail, "\n", "\r\n"))
	stored, err := box.Deliver(t.Context(), message.Envelope{From: "app@example.com", To: to}, message.Session{Via: "smtp"}, raw)
	if err != nil {
		t.Fatal(err)
	}
	return stored
}
