package templates

import (
	"slices"
	"strconv"
	"time"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/verdict"
)

const timelinePage = 300

// Timeline is one page of all that happened in a run, oldest first.
type Timeline struct {
	Location
	history      *handoff.History
	report       *handoff.Report
	onlyFailures bool
	entries      []entry
	from, total  int
	began        time.Time
	failed       int
	duplicates   map[string]bool
	lateBy       map[string]int64
}

// entry is one line of a timeline. One of its pointers is set.
type entry struct {
	at      time.Time
	what    string
	inbox   *handoff.Inbox
	mail    *message.Summary
	receipt *handoff.Receipt
	attempt *message.Attempt
}

func (e entry) failed() bool {
	if e.receipt != nil {
		return e.receipt.Verdict != verdict.Claimed
	}
	return e.attempt != nil
}

// NewTimeline returns the page that starts at the entry numbered from.
func NewTimeline(location Location, h *handoff.History, report *handoff.Report, onlyFailures bool, from int) *Timeline {
	t := &Timeline{
		Location:     location,
		history:      h,
		report:       report,
		onlyFailures: onlyFailures,
		began:        h.CreatedAt.Time,
		duplicates:   map[string]bool{},
		lateBy:       map[string]int64{},
	}
	for _, group := range report.Duplicates {
		for _, id := range group[1:] {
			t.duplicates[id] = true
		}
	}
	for _, late := range report.Late {
		t.lateBy[late.MessageID] = late.LateByMs
	}
	for _, receipt := range h.Receipts {
		if receipt.Verdict != verdict.Claimed {
			t.failed++
		}
	}
	all := entries(h)
	if len(all) > 0 && all[0].at.Before(t.began) {
		t.began = all[0].at
	}
	if onlyFailures {
		all = slices.DeleteFunc(all, func(e entry) bool { return !e.failed() })
	}
	t.total = len(all)
	t.from = min(max(from, 0), len(all))
	t.entries = first(all[t.from:], timelinePage)
	return t
}

// entries sorts by time. Causes are added before their effects, and keep that order within a millisecond.
func entries(h *handoff.History) (all []entry) {
	for _, inbox := range h.Inboxes {
		all = append(all, entry{at: inbox.CreatedAt.Time, what: "Inbox", inbox: &inbox})
		for _, at := range inbox.Triggers {
			all = append(all, entry{at: at, what: "Trigger", inbox: &inbox})
		}
	}
	for _, attempt := range h.Attempts {
		all = append(all, entry{at: attempt.At, what: "Refused", attempt: &attempt})
	}
	for _, m := range h.Messages {
		all = append(all, entry{at: m.ReceivedAt, what: "Mail", mail: m})
	}
	for _, receipt := range h.Receipts {
		all = append(all, entry{at: receipt.ObservedAt.Time, what: "Claim", receipt: &receipt})
	}
	for _, inbox := range h.Inboxes {
		if !inbox.EndedAt.IsZero() {
			all = append(all, entry{at: inbox.EndedAt, what: "Released", inbox: &inbox})
		}
	}
	slices.SortStableFunc(all, func(a, b entry) int { return a.at.Compare(b.at) })
	return all
}

func (t *Timeline) only(what string) string { return t.link("/runs/"+t.history.ID, "only", what) }

func (t *Timeline) pageFrom(from int) string {
	only := ""
	if t.onlyFailures {
		only = "failures"
	}
	return t.link("/runs/"+t.history.ID, "only", only, "from", strconv.Itoa(max(from, 0)))
}
