// Package fault lets a test make sending fail, and knows which deliveries are open now. Both are kept in memory: a
// restart ends them, as it does the test that set them.
package fault

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/window"
)

const defaultTTL = 10 * time.Minute

// Request asks for sending to fail for one inbox, run or address.
type Request struct {
	Inbox   string `json:"inbox,omitempty" doc:"An inbox's id or address."`
	Run     string `json:"run,omitempty"`
	To      string `json:"to,omitempty" doc:"An address, or *@domain."`
	Reply   int    `json:"reply,omitempty" minimum:"400" maximum:"599" doc:"Refuse with this SMTP code."`
	DelayMs int64  `json:"delayMs,omitempty" minimum:"0" maximum:"600000" doc:"Answer this late."`
	Drop    bool   `json:"drop,omitempty" doc:"Hang up."`
	Times   *int   `json:"times,omitempty" minimum:"1" doc:"How many deliveries it applies to. By default, all until the fault ends."`
	TTLMs   *int64 `json:"ttlMs,omitempty" minimum:"1" maximum:"86400000" doc:"When the fault ends by itself. The default is 10 minutes."`
}

// Rule is a fault that is in force.
type Rule struct {
	ID string `json:"id"`
	Request
	Hits      int          `json:"hits" doc:"How many deliveries it has applied to."`
	CreatedAt message.Time `json:"createdAt"`
	ExpiresAt message.Time `json:"expiresAt"`

	recipient string
	inbox     store.Serial // the fault ends with this inbox
	expiry    *time.Timer
}

// Service holds the rules. It is safe for concurrent use.
type Service struct {
	db      *store.Store
	windows *window.Resolver
	events  *event.Log

	mu    sync.Mutex // also guards each rule's Hits
	rules []*Rule    // replaced, never changed in place, so that a snapshot needs no lock

	open           openTransactions
	lastConnected  atomic.Int64
	lastOutOfFiles atomic.Int64
}

// New makes a service with no rules.
func New(db *store.Store, windows *window.Resolver, events *event.Log) *Service {
	return &Service{db: db, windows: windows, events: events}
}

// Add puts a fault in force.
func (s *Service) Add(request Request) (Rule, error) {
	filter, err := match.Spec{Inbox: request.Inbox, Run: request.Run, To: request.To}.Filter()
	if err != nil {
		return Rule{}, err
	}
	target, err := s.windows.Resolve(filter)
	if err != nil {
		return Rule{}, err
	}
	switch {
	case len(target.Terms) != 1:
		return Rule{}, problem.Invalid("bad_fault", "Give exactly one of inbox, run and to, so that the fault touches no other test.")
	case request.Reply == 0 && request.DelayMs == 0 && !request.Drop:
		return Rule{}, problem.Invalid("bad_fault", "The fault does nothing: give reply, delayMs or drop.")
	case request.Reply != 0 && request.Drop:
		return Rule{}, problem.Invalid("bad_fault", "Give reply or drop, not both: a dropped connection gets no reply.")
	}

	now := message.Now()
	ttl := optional.Millis(request.TTLMs, defaultTTL)
	rule := &Rule{
		ID:        s.db.NewSerial().String(),
		Request:   request,
		CreatedAt: message.Time{Time: now},
		ExpiresAt: message.Time{Time: now.Add(ttl)},
		recipient: target.Recipient(),
	}
	rule.Run = target.Run
	if target.Inbox != nil {
		rule.inbox = target.Inbox.ID
	}
	s.mu.Lock()
	rule.expiry = time.AfterFunc(ttl, func() { s.endRule(rule) })
	s.rules = append(slices.Clip(s.rules), rule)
	added := *rule
	s.mu.Unlock()
	s.announce()
	return added, nil
}

// Rules returns the faults in force, oldest first.
func (s *Service) Rules() []Rule {
	for _, rule := range s.snapshot() {
		s.endIfOver(rule)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	rules := []Rule{}
	for _, rule := range s.rules {
		rules = append(rules, *rule)
	}
	return rules
}

// End ends a fault before its time.
func (s *Service) End(id string) error {
	if !s.endWhere(func(rule *Rule) bool { return rule.ID == id }) {
		return problem.NotFound("unknown_fault", "There is no fault %.60q: it has ended or been used up.", id)
	}
	return nil
}

// EndForInbox ends the faults of an inbox that has ended.
func (s *Service) EndForInbox(id store.Serial) {
	s.endWhere(func(rule *Rule) bool { return rule.inbox == id })
}

// EndForRun ends the faults of a run that was deleted.
func (s *Service) EndForRun(id string) {
	s.endWhere(func(rule *Rule) bool { return strings.EqualFold(rule.Run, id) })
}

func (s *Service) snapshot() []*Rule {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rules
}

func (s *Service) announce() { s.events.Announce(event.Event{Type: event.Fault}) }

func (s *Service) endRule(rule *Rule) {
	s.endWhere(func(other *Rule) bool { return other == rule })
}

// endWhere reports whether any rule ended.
func (s *Service) endWhere(ends func(*Rule) bool) bool {
	s.mu.Lock()
	ended := s.removeLocked(ends)
	s.mu.Unlock()
	if ended {
		s.announce()
	}
	return ended
}

func (s *Service) removeLocked(ends func(*Rule) bool) (removed bool) {
	var kept []*Rule
	for _, rule := range s.rules {
		if ends(rule) {
			rule.expiry.Stop()
			removed = true
		} else {
			kept = append(kept, rule)
		}
	}
	s.rules = kept
	return removed
}

// endIfOver ends a rule that has outlived its time or its inbox. Nobody is told when a lease expires, so it is looked up.
func (s *Service) endIfOver(rule *Rule) {
	if !time.Now().Before(rule.ExpiresAt.Time) || s.hasEnded(rule.inbox) {
		s.endRule(rule)
	}
}

func (s *Service) hasEnded(inboxID store.Serial) bool {
	if inboxID == 0 {
		return false
	}
	inbox, err := s.db.Inboxes.Get(inboxID)
	if err != nil {
		return errors.Is(err, store.ErrNotFound)
	}
	return !inbox.IsLive(time.Now())
}

// countHit uses up one of a rule's times, and reports whether it was still in force.
func (s *Service) countHit(rule *Rule) bool {
	s.endIfOver(rule)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.rules, rule) {
		return false
	}
	rule.Hits++
	if rule.Hits == optional.OrZero(rule.Times) {
		s.removeLocked(func(other *Rule) bool { return other == rule })
	}
	return true
}
