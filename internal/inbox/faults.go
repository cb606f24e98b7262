package inbox

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/store"
)

// FaultRequest asks SMTP to misbehave for one inbox, run or address.
type FaultRequest struct {
	Inbox   string `json:"inbox,omitempty" doc:"An inbox's id or address."`
	Run     string `json:"run,omitempty"`
	To      string `json:"to,omitempty" doc:"An address, or *@domain."`
	Reply   int    `json:"reply,omitempty" minimum:"400" maximum:"599" doc:"Refuse with this SMTP code."`
	DelayMs int64  `json:"delayMs,omitempty" minimum:"0" maximum:"600000" doc:"Answer this late."`
	Drop    bool   `json:"drop,omitempty" doc:"Hang up."`
	Times   *int   `json:"times,omitempty" minimum:"1" doc:"How many deliveries it strikes; all until the fault ends unless told."`
	TTLMs   *int64 `json:"ttlMs,omitempty" minimum:"1" maximum:"86400000" doc:"When the fault ends by itself; 10 minutes unless told."`
}

// FaultRule is a fault that is in force.
type FaultRule struct {
	ID string `json:"id"`
	FaultRequest
	Hits      int          `json:"hits" doc:"How many deliveries it has struck."`
	CreatedAt message.Time `json:"createdAt"`
	ExpiresAt message.Time `json:"expiresAt"`

	recipient string
	inbox     store.Serial // with whose end the fault ends
	expiry    *time.Timer
}

// faults are kept in memory: a restart ends them, as it does the test that set them.
type faults struct {
	mu    sync.Mutex   // also guards each rule's Hits
	rules []*FaultRule // replaced, never changed in place, so that it can be read without the lock
}

func (f *faults) inForce() []*FaultRule {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.rules
}

// remove reports whether any rule had ended. The caller holds the lock.
func (f *faults) remove(ended func(*FaultRule) bool) bool {
	before := f.rules
	f.rules = slices.DeleteFunc(slices.Clone(before), func(rule *FaultRule) bool {
		if !ended(rule) {
			return false
		}
		rule.expiry.Stop()
		return true
	})
	return len(f.rules) < len(before)
}

// AddFault puts a fault in force.
func (in *Inbox) AddFault(request FaultRequest) (FaultRule, error) {
	now := message.Now()
	rule := FaultRule{
		ID: in.store.NewSerial().String(), FaultRequest: request,
		CreatedAt: message.Time{Time: now}, ExpiresAt: message.Time{Time: now.Add(duration(request.TTLMs, defaultTTL))},
	}
	filter, err := match.Spec{Inbox: request.Inbox, Run: request.Run, To: request.To}.Filter()
	if err != nil {
		return rule, err
	}
	w, err := in.use(filter)
	switch {
	case err != nil:
		return rule, err
	case len(w.terms) != 1:
		return rule, refusal.Invalid("bad_fault", "Give exactly one of inbox, run and to, so that the fault touches no other test.")
	case request.Reply == 0 && request.DelayMs == 0 && !request.Drop:
		return rule, refusal.Invalid("bad_fault", "The fault does nothing: give reply, delayMs or drop.")
	case request.Reply != 0 && request.Drop:
		return rule, refusal.Invalid("bad_fault", "Give reply or drop, not both: a dropped connection gets no reply.")
	}
	rule.Run, rule.recipient = w.run, w.recipient()
	if w.inbox != nil {
		rule.inbox = w.inbox.ID
	}
	defer in.announce(Event{Type: EventFault})
	in.faults.mu.Lock()
	defer in.faults.mu.Unlock()
	rule.expiry = time.AfterFunc(time.Until(rule.ExpiresAt.Time), func() { in.endFault(rule.ID) })
	in.faults.rules = append(slices.Clip(in.faults.rules), new(rule))
	return rule, nil
}

// Faults gives the faults in force, oldest first.
func (in *Inbox) Faults() []FaultRule {
	for _, rule := range in.faults.inForce() {
		in.endIfOver(rule)
	}
	in.faults.mu.Lock()
	defer in.faults.mu.Unlock()
	rules := []FaultRule{}
	for _, rule := range in.faults.rules {
		rules = append(rules, *rule)
	}
	return rules
}

// EndFault ends a fault before its time.
func (in *Inbox) EndFault(id string) error {
	if !in.endFault(id) {
		return refusal.NotFound("unknown_fault", "There is no fault %.60q: it has ended or been used up.", id)
	}
	return nil
}

func (in *Inbox) endFault(id string) bool {
	return in.endFaults(func(rule *FaultRule) bool { return rule.ID == id })
}

func (in *Inbox) endFaults(ended func(*FaultRule) bool) bool {
	in.faults.mu.Lock()
	some := in.faults.remove(ended)
	in.faults.mu.Unlock()
	if some {
		in.announce(Event{Type: EventFault})
	}
	return some
}

// endIfOver ends a rule that has outlived its time or its inbox. A lease runs out without a word, so it is looked up.
func (in *Inbox) endIfOver(rule *FaultRule) {
	over := !time.Now().Before(rule.ExpiresAt.Time)
	if rule.inbox != 0 && !over {
		box, err := in.store.Inbox(rule.inbox)
		over = errors.Is(err, store.ErrNotFound) || err == nil && !box.Live(time.Now())
	}
	if over {
		in.endFault(rule.ID)
	}
}

func (in *Inbox) reviewFaults(box store.Inbox) {
	for _, rule := range in.faults.inForce() {
		if rule.inbox == box.ID {
			in.endIfOver(rule)
		}
	}
}

// hit uses up one of a rule's times, and reports whether it was still in force.
func (in *Inbox) hit(rule *FaultRule) bool {
	in.endIfOver(rule)
	in.faults.mu.Lock()
	defer in.faults.mu.Unlock()
	if !slices.Contains(in.faults.rules, rule) {
		return false
	}
	if rule.Hits++; rule.Hits == optional.OrZero(rule.Times) {
		in.faults.remove(func(other *FaultRule) bool { return other == rule })
	}
	return true
}
