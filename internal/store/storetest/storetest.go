// Package storetest gives tests of the packages below the services a real database.
package storetest

import (
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// Open opens a new database, which is closed when the test ends.
func Open(t testing.TB) *store.Store {
	t.Helper()
	db, err := store.Open(filepath.Join(t.TempDir(), "mail.db"), store.Retention{}, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}

// Add stores a mail for the given recipients, in the runs that their plus addresses name.
func Add(t testing.TB, db *store.Store, raw string, to ...string) *message.Summary {
	t.Helper()
	spool, err := db.Spool(strings.NewReader(raw), int64(len(raw)))
	if err != nil {
		t.Fatal(err)
	}
	defer spool.Close()
	start, err := spool.Start()
	if err != nil {
		t.Fatal(err)
	}
	head := message.ReadHead(start)
	draft := message.Summary{Envelope: message.Envelope{To: to}, Subject: head.Subject, Runs: match.RunMarkers(to, "", head)}
	stored, err := db.Messages.Add(draft, message.Session{}, spool)
	if err != nil {
		t.Fatal(err)
	}
	return stored
}
