package handoff

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/wake"
)

// Wait is a claim or an expectation of a run that has no outcome: it is still waiting, or its caller gave up.
type Wait struct {
	ID          string     `json:"id"`
	Run         string     `json:"run"`
	Test        string     `json:"test,omitempty"`
	Attempt     *int       `json:"attempt,omitempty"`
	InboxID     string     `json:"inboxId,omitempty"`
	Inbox       string     `json:"inbox,omitempty"` // the address that it named
	Filter      match.Spec `json:"filter"`
	Expected    *int       `json:"expected,omitempty"` // the count, for an expectation
	CreatedAt   time.Time  `json:"createdAt"`
	WaitMs      int64      `json:"waitMs"`
	AbandonedAt time.Time  `json:"abandonedAt,omitzero"`
}

// The kinds of store.RunRecord.
const (
	kindExpectation = "expectation"
	kindAbandoned   = "abandoned"
)

// waits are those that are waiting now.
type waits struct {
	mu  sync.Mutex
	all map[*Wait]struct{}
}

func (w *waits) add(wait *Wait) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.all == nil {
		w.all = map[*Wait]struct{}{}
	}
	w.all[wait] = struct{}{}
}

func (w *waits) remove(wait *Wait) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.all, wait)
}

func (w *waits) ofRun(run string) (found []Wait) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for wait := range w.all {
		if strings.EqualFold(wait.Run, run) {
			found = append(found, *wait)
		}
	}
	return found
}

// loop runs a scope's wait loop. From the first time that it has to wait, it shows on its run's page.
func (s *Claims) loop(ctx context.Context, sc *scope, wait Wait, look func() (wake.Next, error)) error {
	if sc.filedUnder == "" {
		return sc.Loop(ctx, look)
	}
	shown := false
	err := sc.Loop(ctx, func() (wake.Next, error) {
		next, err := look()
		if err == nil && next != wake.Done() && !shown {
			shown = true
			s.showWait(sc, &wait)
		}
		return next, err
	})
	if !shown {
		return err
	}
	s.waits.remove(&wait)
	if err != nil && ctx.Err() != nil {
		wait.AbandonedAt = time.Now()
		s.fileRecord(wait.Run, store.ParseSerial(wait.ID), kindAbandoned, wait)
	} else if err != nil {
		s.deps.Events.AnnounceRun(wait.Run)
	}
	return err
}

func (s *Claims) showWait(sc *scope, wait *Wait) {
	wait.ID = s.deps.DB.NewSerial().String()
	wait.Run = sc.filedUnder
	wait.InboxID = optional.OrZero(sc.inboxID())
	wait.Inbox = sc.Recipient()
	s.waits.add(wait)
	s.deps.Events.AnnounceRun(wait.Run)
}

// fileRecord only logs a failure, since the test still needs its answer.
func (s *Claims) fileRecord(run string, id store.Serial, kind string, value any) {
	encoded, err := json.Marshal(value)
	if err == nil {
		err = s.deps.DB.Runs.AddRecord(run, store.RunRecord{ID: id, Kind: kind, Body: encoded})
	}
	if err != nil {
		s.deps.Log.Error("cannot keep a record for its run", "run", run, "kind", kind, "error", err)
	}
	s.deps.Events.AnnounceRun(run)
}
