package handoff

import (
	"cmp"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
	"github.com/catcher-mail/catcher/internal/window"
)

const defaultWait = 30 * time.Second

// scope is the mail that a claim or an expectation watches, and the run that its outcome is filed under.
type scope struct {
	*window.Watch
	filedUnder string
	endHold    func()
}

// openScope checks that a filter has a boundary, and holds a lease that it names for as long as the wait may last.
// With an inbox, a run adds no condition, and an inbox with no run joins it. The caller closes the scope.
func (s *Inboxes) openScope(spec match.Spec, wait time.Duration, topics ...string) (*scope, error) {
	filter, err := spec.Filter()
	if err != nil {
		return nil, err
	}
	if !filter.HasBoundary() {
		return nil, problem.Invalid("no_boundary", "The filter has no boundary, so mail from an earlier test could meet it. "+
			"Add inbox, run, after (from GET /v1/cursor) or since.")
	}
	run := filter.Run
	if filter.Inbox != "" {
		filter.Run = ""
	}
	watch, err := s.deps.Windows.Watch(filter, topics...)
	if err != nil {
		return nil, err
	}
	if watch.Inbox == nil {
		return &scope{Watch: watch, filedUnder: run, endHold: func() {}}, nil
	}
	endHold, err := s.joinAndHold(*watch.Inbox, run, wait)
	if err != nil {
		watch.Close()
		return nil, err
	}
	return &scope{Watch: watch, filedUnder: cmp.Or(run, watch.Inbox.Run), endHold: endHold}, nil
}

func (s *Inboxes) joinAndHold(inbox store.Inbox, run string, wait time.Duration) (done func(), err error) {
	if inbox.Run == "" && run != "" {
		if err := s.joinRun(inbox.ID, run); err != nil {
			return nil, err
		}
	}
	return s.holdFor(inbox, wait)
}

func (sc *scope) close() {
	sc.Close()
	sc.endHold()
}

// inboxID is nil where the filter names no inbox.
func (sc *scope) inboxID() *string {
	if sc.Inbox == nil {
		return nil
	}
	return new(sc.Inbox.ID.String())
}

func targetOf(w window.Window) verdict.Target {
	return verdict.Target{Recipient: w.Recipient(), IsInbox: w.Inbox != nil, Run: w.Run}
}
