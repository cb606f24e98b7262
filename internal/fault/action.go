package fault

import (
	"slices"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// Action is what a protocol does to a recipient or a mail: wait for Delay, then hang up, or refuse with Reply, or
// accept. The zero value does nothing.
type Action struct {
	ID    string // of the fault that asks for it
	Reply int
	Delay time.Duration
	Drop  bool
}

// RecipientFault returns what a fault, if there is one, wants done to a recipient of the transaction.
func (t *Transaction) RecipientFault(address string) Action {
	rules := t.service.snapshot()
	if len(rules) == 0 && len(t.applied) == 0 {
		return Action{}
	}
	if slices.Contains(t.refused, address) {
		// The sender is trying again without a new MAIL.
		t.applied = nil
		t.refused = nil
	}
	envelope := message.Envelope{To: []string{address}}
	runs := sync.OnceValue(func() []string { return t.service.envelopeRuns(envelope.To, t.user) })
	action := t.applyFirst(rules, func(rule *Rule) bool {
		if rule.Run != "" {
			return message.HasName(runs(), rule.Run)
		}
		return envelope.IsFor(rule.recipient)
	})
	if action.Reply != 0 {
		t.refused = append(t.refused, address)
	}
	return action
}

// ContentFault is RecipientFault for the runs that only the mail's header names.
func (t *Transaction) ContentFault(head message.Head) Action {
	rules := t.service.snapshot()
	if len(rules) == 0 && len(t.applied) == 0 {
		return Action{}
	}
	runs := match.RunMarkers(nil, "", head)
	t.update(func(p *progress) { p.headerRuns = runs })
	return t.applyFirst(rules, func(rule *Rule) bool { return message.HasName(runs, rule.Run) })
}

// applyFirst applies the oldest rule that fits. A rule counts and delays a transaction once, but refuses every
// recipient of it that fits.
func (t *Transaction) applyFirst(rules []*Rule, fits func(*Rule) bool) Action {
	for _, rule := range t.applied {
		if fits(rule) {
			return Action{ID: rule.ID, Reply: rule.Reply}
		}
	}
	for _, rule := range rules {
		if !fits(rule) || !t.service.countHit(rule) {
			continue
		}
		delay := time.Duration(rule.DelayMs) * time.Millisecond
		t.applied = append(t.applied, rule)
		t.update(func(p *progress) {
			p.delayedBy = rule.ID
			p.delayedUntil = time.Now().Add(delay)
		})
		t.service.announce()
		return Action{ID: rule.ID, Reply: rule.Reply, Delay: delay, Drop: rule.Drop}
	}
	return Action{}
}
