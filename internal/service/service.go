// Package service builds all services on one database, by hand and in one place.
package service

import (
	"cmp"
	"log/slog"

	"github.com/catcher-mail/catcher/internal/checker"
	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/folder"
	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/maintenance"
	"github.com/catcher-mail/catcher/internal/release"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
	"github.com/catcher-mail/catcher/internal/wake"
	"github.com/catcher-mail/catcher/internal/window"
)

// Defaults for the zero Options.
const (
	DefaultDomain  = "inbox.example.com"
	DefaultMaxSize = 50_000_000
)

// Options are the services' settings.
type Options struct {
	Domain  string        // of generated addresses
	MaxSize int64         // of a mail
	Release string        // of catcher; the search index is rebuilt when it changes
	Ports   verdict.Ports // for diagnoses to name
	Checks  checker.Options

	NoPlusTags bool // name+tag@example.com does not tag a mail
}

// Set is all that a protocol can be given.
type Set struct {
	Mail        *mail.Service
	Faults      *fault.Service
	Folders     *folder.Service
	Checks      *checker.Service
	Releases    *release.Service
	Inboxes     *handoff.Inboxes
	Claims      *handoff.Claims
	Runs        *handoff.Runs
	Settings    Settings
	Backups     Backups
	Maintenance *maintenance.Worker // the caller runs it
	Log         *slog.Logger

	DelayedDeletes *mail.DelayedDeletes // the caller finishes them
}

// Settings are named values that outlast a restart.
type Settings = store.Settings

// Backups makes copies of the database.
type Backups = store.Backups

// New builds the services. It starts no goroutine.
func New(db *store.Store, options Options, log *slog.Logger) (*Set, error) {
	hub := &wake.Hub{}
	events := event.NewLog(hub, wake.TopicEvents)
	windows := window.NewResolver(db, hub, events)
	loader := content.NewLoader(db)
	index, err := search.OpenIndex(db, loader, options.Release, log)
	if err != nil {
		return nil, err
	}
	searcher := search.New(db, loader, index)

	mails := mail.New(
		mail.Dependencies{DB: db, Loader: loader, Searcher: searcher, Windows: windows, Hub: hub, Events: events},
		mail.Options{MaxSize: cmp.Or(options.MaxSize, DefaultMaxSize), PlusTags: !options.NoPlusTags})
	faults := fault.New(db, windows, events)
	deps := handoff.Dependencies{
		DB: db, Loader: loader, Searcher: searcher, Windows: windows, Hub: hub, Events: events,
		Mail: mails, Faults: faults, Log: log, Ports: options.Ports,
	}
	inboxes := handoff.NewInboxes(deps, cmp.Or(options.Domain, DefaultDomain))
	claims := handoff.NewClaims(deps, inboxes)
	return &Set{
		Mail:        mails,
		Faults:      faults,
		Folders:     folder.New(db, loader, searcher, hub, events),
		Checks:      checker.New(mails, options.Checks),
		Releases:    release.New(db, events),
		Inboxes:     inboxes,
		Claims:      claims,
		Runs:        handoff.NewRuns(deps, inboxes, claims),
		Settings:    db.Settings,
		Backups:     db.Backups,
		Maintenance: maintenance.New(db, index, mails, log),
		Log:         log,

		DelayedDeletes: mail.NewDelayedDeletes(mails, log),
	}, nil
}
