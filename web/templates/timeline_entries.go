package templates

import (
	"cmp"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/verdict"
)

// entry is one line of a timeline. One of its last six pointers is set.
type entry struct {
	at   time.Time
	what string
	id   string // of a claim, an expectation or a wait
	test *testGroup

	inbox       *handoff.Inbox
	mail        *message.Summary
	attempt     *message.Attempt
	receipt     *handoff.Receipt
	expectation *handoff.ExpectationRecord
	wait        *handoff.Wait
}

func (e entry) isWaiting() bool { return e.wait != nil && e.wait.AbandonedAt.IsZero() }

func (e entry) failed() bool {
	switch {
	case e.receipt != nil:
		return e.receipt.Verdict != verdict.Claimed
	case e.expectation != nil:
		return !e.expectation.Met()
	case e.wait != nil:
		return !e.isWaiting()
	}
	return e.attempt != nil
}

// testStatus is in the order in which tests are shown.
type testStatus int

const (
	testFailed testStatus = iota
	testWaiting
	testPassed
	testNoOutcome
)

// testGroup is the entries of one test: of one test name or, where claims give none, of one inbox.
type testGroup struct {
	name    string
	status  testStatus
	entries []entry
}

func (g *testGroup) add(e entry) {
	e.test = g
	g.entries = append(g.entries, e)
	switch {
	case e.attempt != nil: // a test may have asked for it with a fault
	case e.failed():
		g.status = testFailed
	case e.isWaiting():
		g.status = min(g.status, testWaiting)
	case e.id != "" || e.receipt != nil:
		g.status = min(g.status, testPassed)
	}
}

// grouper finds the test that each entry belongs to.
type grouper struct {
	all       []*testGroup
	byName    map[string]*testGroup
	byInbox   map[string]*testGroup // by ID
	byAddress map[string]*testGroup // of generated inboxes
	byMail    map[string]*testGroup // of claimed mail, by ID
	other     *testGroup
}

// groupedEntries returns a run's entries test by test, each test's oldest first.
func groupedEntries(h *handoff.History) (all []entry) {
	g := &grouper{
		byName:    map[string]*testGroup{},
		byInbox:   map[string]*testGroup{},
		byAddress: map[string]*testGroup{},
		byMail:    map[string]*testGroup{},
	}
	g.other = g.newGroup("No test")
	g.nameInboxes(h)
	g.addEntries(h)

	groups := slices.DeleteFunc(g.all, func(group *testGroup) bool { return len(group.entries) == 0 })
	for _, group := range groups {
		slices.SortStableFunc(group.entries, func(a, b entry) int { return a.at.Compare(b.at) })
	}
	slices.SortStableFunc(groups, func(a, b *testGroup) int {
		return cmp.Or(cmp.Compare(a.status, b.status), a.entries[0].at.Compare(b.entries[0].at))
	})
	for _, group := range groups {
		all = append(all, group.entries...)
	}
	return all
}

func (g *grouper) newGroup(name string) *testGroup {
	group := &testGroup{name: name, status: testNoOutcome}
	g.all = append(g.all, group)
	return group
}

// ofTest returns the group of a test's name, or else that of its inbox.
func (g *grouper) ofTest(name, inboxID string) *testGroup {
	if name == "" {
		return cmp.Or(g.byInbox[inboxID], g.other)
	}
	if g.byName[name] == nil {
		g.byName[name] = g.newGroup(name)
	}
	return g.byName[name]
}

// nameInboxes gives each inbox to the first named test that used it, or else a group of its own.
func (g *grouper) nameInboxes(h *handoff.History) {
	usedBy := func(test, inboxID string) {
		if test != "" && inboxID != "" && g.byInbox[inboxID] == nil {
			g.byInbox[inboxID] = g.ofTest(test, inboxID)
		}
	}
	for _, r := range h.Receipts {
		usedBy(optional.OrZero(r.Test), optional.OrZero(r.InboxID))
	}
	for _, e := range h.Expectations {
		usedBy(optional.OrZero(e.Test), optional.OrZero(e.InboxID))
	}
	for _, w := range h.Waits {
		usedBy(w.Test, w.InboxID)
	}
	for _, inbox := range h.Inboxes {
		if g.byInbox[inbox.ID] == nil {
			g.byInbox[inbox.ID] = g.newGroup(cmp.Or(optional.OrZero(inbox.Label), inbox.Address))
		}
		if inbox.ExpiresAt == nil {
			g.byAddress[inbox.Address] = g.byInbox[inbox.ID]
		}
	}
	for _, r := range h.Receipts {
		if r.MessageID != nil {
			g.byMail[*r.MessageID] = g.ofTest(optional.OrZero(r.Test), optional.OrZero(r.InboxID))
		}
	}
}

// ofMail returns the group of the test that claimed a mail, or else of an inbox that it was for.
func (g *grouper) ofMail(m *message.Summary) *testGroup {
	group := g.byMail[m.ID]
	for _, id := range handoff.LeaseIDs(m) {
		group = cmp.Or(group, g.byInbox[id])
	}
	for _, recipient := range m.Envelope.Recipients() {
		group = cmp.Or(group, g.byAddress[recipient])
	}
	return cmp.Or(group, g.other)
}

// addEntries adds causes before their effects, so that they keep that order within a millisecond.
func (g *grouper) addEntries(h *handoff.History) {
	for _, inbox := range h.Inboxes {
		g.byInbox[inbox.ID].add(entry{at: inbox.CreatedAt.Time, what: "Inbox", inbox: &inbox})
		for _, at := range inbox.Triggers {
			g.byInbox[inbox.ID].add(entry{at: at, what: "Trigger", inbox: &inbox})
		}
	}
	for _, attempt := range h.Attempts {
		g.ofMail(attempt.AsSummary()).add(entry{at: attempt.At, what: "Refused", attempt: &attempt})
	}
	for _, m := range h.Messages {
		g.ofMail(m).add(entry{at: m.ReceivedAt, what: "Mail", mail: m})
	}
	for _, r := range h.Receipts {
		group := g.ofTest(optional.OrZero(r.Test), optional.OrZero(r.InboxID))
		group.add(entry{at: r.ObservedAt.Time, what: "Claim", id: r.ID, receipt: &r})
	}
	for _, e := range h.Expectations {
		ended := e.CreatedAt.Add(time.Duration(e.ElapsedMs) * time.Millisecond)
		group := g.ofTest(optional.OrZero(e.Test), optional.OrZero(e.InboxID))
		group.add(entry{at: ended, what: "Expectation", id: e.ID, expectation: &e})
	}
	for _, w := range h.Waits {
		g.ofTest(w.Test, w.InboxID).add(entry{at: cmp.Or(w.AbandonedAt, w.CreatedAt), what: "Wait", id: w.ID, wait: &w})
	}
	for _, inbox := range h.Inboxes {
		if !inbox.EndedAt.IsZero() {
			g.byInbox[inbox.ID].add(entry{at: inbox.EndedAt, what: "Released", inbox: &inbox})
		}
	}
}
