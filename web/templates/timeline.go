package templates

import (
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
)

const timelinePage = 300

// TimelineOptions say which page of a run is shown.
type TimelineOptions struct {
	OnlyFailures bool
	From         int    // the index of the first entry
	At           string // the ID of a claim or expectation; it picks the page instead of From
}

// Timeline is one page of all that happened in a run, grouped by test. Tests with a failure come first.
type Timeline struct {
	Location
	history *handoff.History
	report  *handoff.Report
	options TimelineOptions

	entries []entry // of this page
	total   int
	began   time.Time

	failedClaims, failedExpectations, waiting int
	duplicates                                map[string]bool
	lateBy                                    map[string]int64
}

// NewTimeline returns one page of a run.
func NewTimeline(location Location, h *handoff.History, report *handoff.Report, options TimelineOptions) *Timeline {
	t := &Timeline{
		Location:   location,
		history:    h,
		report:     report,
		options:    options,
		began:      h.CreatedAt.Time,
		duplicates: map[string]bool{},
		lateBy:     map[string]int64{},
	}
	for _, group := range report.Duplicates {
		for _, id := range group[1:] {
			t.duplicates[id] = true
		}
	}
	for _, late := range report.Late {
		t.lateBy[late.MessageID] = late.LateByMs
	}
	all := groupedEntries(h)
	t.count(all)
	if options.OnlyFailures {
		all = slices.DeleteFunc(all, func(e entry) bool { return e.test.status != testFailed })
	}
	if options.At != "" {
		index := slices.IndexFunc(all, func(e entry) bool { return e.id == options.At })
		t.options.From = max(index, 0) / timelinePage * timelinePage
	}
	t.total = len(all)
	t.options.From = min(max(t.options.From, 0), len(all))
	t.entries = first(all[t.options.From:], timelinePage)
	return t
}

func (t *Timeline) count(all []entry) {
	for _, e := range all {
		if e.at.Before(t.began) {
			t.began = e.at
		}
		switch {
		case e.isWaiting():
			t.waiting++
		case e.failed() && e.expectation != nil:
			t.failedExpectations++
		case e.failed() && e.receipt != nil:
			t.failedClaims++
		}
	}
}

// startsTest reports whether the page's entry at an index is the first of its test on this page.
func (t *Timeline) startsTest(index int) bool {
	return index == 0 || t.entries[index].test != t.entries[index-1].test
}

func (t *Timeline) only(what string) string { return t.link("/runs/"+t.history.ID, "only", what) }

func (t *Timeline) pageFrom(from int) string {
	only := ""
	if t.options.OnlyFailures {
		only = "failures"
	}
	return t.link("/runs/"+t.history.ID, "only", only, "from", strconv.Itoa(max(from, 0)))
}

// filterField is one field that a claim's filter sets.
type filterField struct{ name, value string }

// filterFields leaves out the inbox and run, which the page shows by themselves.
func filterFields(spec match.Spec) (fields []filterField) {
	spec.Inbox = ""
	spec.Run = ""
	for field, value := range reflect.ValueOf(spec).Fields() {
		if value.String() != "" {
			fields = append(fields, filterField{field.Tag.Get("query"), value.String()})
		}
	}
	return fields
}
