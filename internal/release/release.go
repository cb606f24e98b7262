// Package release keeps the history of each mail's releases, and refuses one that would repeat a release in progress.
// Package relay does the sending.
package release

import (
	"errors"
	"slices"
	"sync"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
)

// stoppedReason is stored before the mail is sent, so that it is what remains if catcher stops meanwhile.
const stoppedReason = "catcher stopped before it had recorded the server's reply"

// Service is safe for concurrent use.
type Service struct {
	db     *store.Store
	events *event.Log

	mu         sync.Mutex
	inProgress map[key]bool
}

type key struct{ seq, id int64 }

// New makes the service.
func New(db *store.Store, events *event.Log) *Service {
	return &Service{db: db, events: events, inProgress: map[key]bool{}}
}

// Begin records that a mail is about to be sent, and returns the release's ID. The caller must then call Finish.
func (s *Service) Begin(m *message.Summary, to []string, server string) (id int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	earlier, err := s.listLocked(m)
	if err != nil {
		return 0, err
	}
	for _, address := range to {
		if isBeingSent(earlier, address) {
			return 0, problem.Conflict("release_in_progress",
				"This mail is already being sent to %.200s. Wait for that release to end.", address)
		}
	}
	id, err = s.db.Releases.Add(m.Seq, message.Release{
		At:      message.Now(),
		To:      to,
		Server:  server,
		Outcome: message.ReleaseUnknown,
		Reason:  stoppedReason,
	})
	if errors.Is(err, store.ErrNotFound) {
		return 0, problem.NotFound("unknown_message", "Message %s was deleted, so it was not sent.", m.ID)
	}
	if err != nil {
		return 0, err
	}
	s.inProgress[key{m.Seq, id}] = true
	s.events.AnnounceMail(event.Released, []string{m.ID})
	return id, nil
}

func isBeingSent(releases []message.Release, address string) bool {
	return slices.ContainsFunc(releases, func(r message.Release) bool {
		return r.Outcome == message.ReleaseSending && r.IsFor(address)
	})
}

// Finish records how a release ended.
func (s *Service) Finish(m *message.Summary, id int64, outcome message.ReleaseOutcome, reason string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.inProgress, key{m.Seq, id})
	err := s.db.Releases.SetOutcome(m.Seq, id, outcome, reason)
	s.events.AnnounceMail(event.Released, []string{m.ID})
	return err
}

// List returns a mail's releases, newest first.
func (s *Service) List(m *message.Summary) ([]message.Release, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.listLocked(m)
}

func (s *Service) listLocked(m *message.Summary) ([]message.Release, error) {
	releases, err := s.db.Releases.Of(m.Seq)
	for i, r := range releases {
		if s.inProgress[key{m.Seq, r.ID}] {
			releases[i].Outcome = message.ReleaseSending
			releases[i].Reason = ""
		}
	}
	return releases, err
}
