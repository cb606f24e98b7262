package inbox

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
)

// FaultRequest asks SMTP to misbehave for one inbox, run or address.
type FaultRequest struct {
	Inbox   string `json:"inbox,omitempty" doc:"An inbox's id or address."`
	Run     string `json:"run,omitempty"`
	To      string `json:"to,omitempty" doc:"An address, or *@domain."`
	Reply   int    `json:"reply,omitempty" minimum:"400" maximum:"599" doc:"Refuse with this SMTP code."`
	DelayMs int64  `json:"delayMs,omitempty" minimum:"0" maximum:"600000" doc:"Answer this late."`
	Drop    bool   `json:"drop,omitempty" doc:"Hang up."`
	Times   *int   `json:"times,omitempty" minimum:"1" doc:"How often; until the fault ends unless told."`
	TTLMs   *int64 `json:"ttlMs,omitempty" minimum:"1" maximum:"86400000" doc:"When the fault ends by itself; 10 minutes unless told."`
}

// FaultRule is a fault that is in force.
type FaultRule struct {
	ID string `json:"id"`
	FaultRequest
	Hits      int          `json:"hits" doc:"How often it has struck."`
	CreatedAt message.Time `json:"createdAt"`
	ExpiresAt message.Time `json:"expiresAt"`

	recipient string
}

// faults are kept in memory: a restart ends them, as it does the test that set them.
type faults struct {
	mu    sync.Mutex
	rules []*FaultRule
}

// live drops the rules that have run out. The caller holds the lock.
func (f *faults) live() []*FaultRule {
	f.rules = slices.DeleteFunc(f.rules, func(rule *FaultRule) bool {
		return !time.Now().Before(rule.ExpiresAt.Time) || rule.Times != nil && rule.Hits >= *rule.Times
	})
	return f.rules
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
	w, err := in.resolve(filter)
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
	in.faults.mu.Lock()
	defer in.faults.mu.Unlock()
	in.faults.rules = append(in.faults.live(), new(rule))
	return rule, nil
}

// Faults gives the faults in force, oldest first.
func (in *Inbox) Faults() []FaultRule {
	in.faults.mu.Lock()
	defer in.faults.mu.Unlock()
	rules := []FaultRule{}
	for _, rule := range in.faults.live() {
		rules = append(rules, *rule)
	}
	return rules
}

// EndFault ends a fault before its time.
func (in *Inbox) EndFault(id string) error {
	in.faults.mu.Lock()
	defer in.faults.mu.Unlock()
	i := slices.IndexFunc(in.faults.live(), func(rule *FaultRule) bool { return rule.ID == id })
	if i < 0 {
		return refusal.New(http.StatusNotFound, "unknown_fault", "There is no fault %.60q: it has ended or been used up.", id)
	}
	in.faults.rules = slices.Delete(in.faults.rules, i, i+1)
	return nil
}

// Fault uses up one strike of the oldest fault that concerns a recipient, if there is one.
func (in *Inbox) Fault(recipient, user string) (fault.Action, bool) {
	in.faults.mu.Lock()
	defer in.faults.mu.Unlock()
	for _, rule := range in.faults.live() {
		to := []string{recipient}
		if rule.Run == "" && match.IsFor(message.Envelope{To: to}, rule.recipient) || rule.Run != "" && in.inRun(to, user, rule.Run) {
			rule.Hits++
			return fault.Action{Reply: rule.Reply, Delay: duration(&rule.DelayMs, 0), Drop: rule.Drop}, true
		}
	}
	return fault.Action{}, false
}
