// Package mail is the one way in for mail, and lists, flags and deletes it. An error that the caller can fix is a
// *problem.Error.
package mail

import (
	"sync/atomic"
	"time"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/wake"
	"github.com/catcher-mail/catcher/internal/window"
)

// Limits that every protocol shares.
const (
	MaxRecipients = 1000
	MaxWait       = 10 * time.Minute
)

// Dependencies are what the service is built on.
type Dependencies struct {
	DB       *store.Store
	Loader   *content.Loader
	Searcher *search.Searcher
	Windows  *window.Resolver
	Hub      *wake.Hub
	Events   *event.Log
}

// Service is safe for concurrent use.
type Service struct {
	db       *store.Store
	loader   *content.Loader
	searcher *search.Searcher
	windows  *window.Resolver
	hub      *wake.Hub
	events   *event.Log
	maxSize  int64
	plusTags bool
	started  time.Time

	accepted, acceptedBytes, refused, deleted atomic.Int64
}

// Options are the service's settings.
type Options struct {
	MaxSize  int64 // of the largest mail that is accepted
	PlusTags bool  // name+tag@example.com tags a mail
}

// New makes the service.
func New(deps Dependencies, options Options) *Service {
	return &Service{
		db:       deps.DB,
		loader:   deps.Loader,
		searcher: deps.Searcher,
		windows:  deps.Windows,
		hub:      deps.Hub,
		events:   deps.Events,
		maxSize:  options.MaxSize,
		plusTags: options.PlusTags,
		started:  message.Now(),
	}
}

// MaxSize is the size of the largest mail that is accepted.
func (s *Service) MaxSize() int64 { return s.maxSize }

// Health reports whether mail can be accepted.
func (s *Service) Health() error { return s.db.Health() }

// Cursor returns the cursor after which all future mail comes.
func (s *Service) Cursor() string { return s.windows.IssueCursor(s.db.Head()) }

// IsOwnCursor reports whether a cursor is a place in this database, and not one from before a restart with another.
func (s *Service) IsOwnCursor(cursor string) bool {
	seq, ok := s.db.ParseCursor(cursor)
	return ok && s.db.Cursor(seq) == cursor
}

// Counts returns the number of stored mails and of unread ones, without a query.
func (s *Service) Counts() (stored, unread int64) { return s.db.Messages.Counts() }

// Database returns the database's path and its size on disk.
func (s *Service) Database() (path string, size int64) { return s.db.File() }

// Stats are what has happened since the service started.
type Stats struct {
	Started                                   time.Time
	Accepted, AcceptedBytes, Refused, Deleted int64
}

// Stats needs no query.
func (s *Service) Stats() Stats {
	return Stats{
		Started:       s.started,
		Accepted:      s.accepted.Load(),
		AcceptedBytes: s.acceptedBytes.Load(),
		Refused:       s.refused.Load(),
		Deleted:       s.deleted.Load(),
	}
}
