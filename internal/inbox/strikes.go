package inbox

import (
	"slices"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// RecipientFault gives what a fault, if there is one, wants done to a recipient of the transaction.
func (t *Transfer) RecipientFault(address string) fault.Action {
	rules := t.in.faults.inForce()
	if len(rules) == 0 && len(t.struck) == 0 {
		return fault.Action{}
	}
	if slices.Contains(t.refused, address) {
		t.struck, t.refused = nil, nil // the sender is trying again without a new MAIL
	}
	to := []string{address}
	runs := sync.OnceValue(func() []string { return t.in.envelopeRuns(to, t.user) })
	action := t.strike(rules, func(rule *FaultRule) bool {
		if rule.Run != "" {
			return match.HasName(runs(), rule.Run)
		}
		return match.IsFor(message.Envelope{To: to}, rule.recipient)
	})
	if action.Reply != 0 {
		t.refused = append(t.refused, address)
	}
	return action
}

// ContentFault is RecipientFault for the runs that only the mail's header names.
func (t *Transfer) ContentFault(head message.Head) fault.Action {
	rules := t.in.faults.inForce()
	if len(rules) == 0 && len(t.struck) == 0 {
		return fault.Action{}
	}
	runs := match.RunMarkers(nil, "", head)
	t.in.transfers.mu.Lock()
	t.runs = runs
	t.in.transfers.mu.Unlock()
	return t.strike(rules, func(rule *FaultRule) bool { return match.HasName(runs, rule.Run) })
}

// Runs gives the runs that ContentFault found in the header.
func (t *Transfer) Runs() []string { return slices.Clone(t.runs) }

// strike applies the oldest rule that fits. A rule counts and delays a transaction once, but refuses all of it that fits.
func (t *Transfer) strike(rules []*FaultRule, fits func(*FaultRule) bool) fault.Action {
	if i := slices.IndexFunc(t.struck, fits); i >= 0 {
		return fault.Action{ID: t.struck[i].ID, Reply: t.struck[i].Reply}
	}
	for _, rule := range rules {
		if !fits(rule) || !t.in.hit(rule) {
			continue
		}
		action := fault.Action{ID: rule.ID, Reply: rule.Reply, Delay: duration(&rule.DelayMs, 0), Drop: rule.Drop}
		t.struck = append(t.struck, rule)
		t.in.transfers.mu.Lock()
		t.stall = match.Stall{Fault: rule.ID, Until: time.Now().Add(action.Delay)}
		t.in.transfers.mu.Unlock()
		t.in.announce(Event{Type: EventFault})
		return action
	}
	return fault.Action{}
}
