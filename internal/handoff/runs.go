package handoff

import (
	"context"
	"errors"
	"strings"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
)

// Run groups the mail, inboxes and receipts of one test run.
type Run struct {
	ID        string       `json:"id"`
	Cursor    *string      `json:"cursor" doc:"Null for a run that was only mentioned."`
	CreatedAt message.Time `json:"createdAt"`
}

// Runs starts, reports on and deletes runs. It is safe for concurrent use.
type Runs struct {
	deps    Dependencies
	inboxes *Inboxes
	claims  *Claims
}

// NewRuns makes the service.
func NewRuns(deps Dependencies, inboxes *Inboxes, claims *Claims) *Runs {
	return &Runs{deps: deps, inboxes: inboxes, claims: claims}
}

func (s *Runs) view(stored store.Run) Run {
	run := Run{ID: stored.ID, CreatedAt: message.Time{Time: stored.CreatedAt}}
	if stored.HasCursor {
		run.Cursor = new(s.deps.DB.Cursor(stored.After))
	}
	return run
}

// Start creates a run with a cursor, making up an ID if none is given. One that exists is left as it is.
func (s *Runs) Start(id string) (run Run, created bool, err error) {
	id = strings.TrimSpace(id)
	if id == "" {
		id = s.deps.DB.NewSerial().String()
	}
	if err := match.CheckRunID(id); err != nil {
		return Run{}, false, err
	}
	stored, created, err := s.deps.DB.Runs.Start(id)
	if err != nil {
		return Run{}, false, err
	}
	if created {
		s.deps.Events.AnnounceRun(id)
	}
	return s.view(stored), created, nil
}

// Newest returns the newest runs.
func (s *Runs) Newest(limit int) ([]Run, error) {
	stored, err := s.deps.DB.Runs.Newest(limit)
	runs := make([]Run, len(stored))
	for i, run := range stored {
		runs[i] = s.view(run)
	}
	return runs, err
}

// Delete deletes a run with its inboxes, receipts and mail, except mail that another run has too.
func (s *Runs) Delete(ctx context.Context, id, by string) error {
	if _, err := s.deps.DB.Runs.Get(id); err != nil {
		return unknownRun(id, err)
	}
	var own []string
	q := search.Query{Span: store.Span{UpTo: s.deps.DB.Head()}, Term: match.InRun(id)}
	err := s.deps.Searcher.Each(ctx, q, func(m *content.Mail) error {
		if !s.isInAnotherRun(m.Summary, id) {
			own = append(own, m.ID)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if _, err := s.deps.Mail.Delete(own, by); err != nil {
		return err
	}
	inboxes, err := s.deps.DB.Runs.Delete(id)
	if err != nil {
		return unknownRun(id, err)
	}
	for _, inbox := range inboxes {
		s.inboxes.wakeFor(inbox)
		s.deps.Faults.EndForInbox(inbox.ID)
	}
	s.deps.Faults.EndForRun(id)
	s.deps.Events.AnnounceRun(id)
	return nil
}

func (s *Runs) isInAnotherRun(m *message.Summary, id string) bool {
	for _, other := range m.Runs {
		if strings.EqualFold(other, id) {
			continue
		}
		if _, err := s.deps.DB.Runs.Get(other); !errors.Is(err, store.ErrNotFound) {
			return true
		}
	}
	return false
}

func unknownRun(id string, err error) error {
	if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return problem.NotFound("unknown_run", "There is no run %.80q. GET /v1/runs lists those that there are.", id)
}
