package handoff

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/phrase"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
	"github.com/catcher-mail/catcher/internal/wake"
)

// ExpectRequest asks whether exactly Count mails come.
type ExpectRequest struct {
	match.Spec
	Count    int    `json:"count" minimum:"0" maximum:"100000" doc:"How many mails should come."`
	WaitMs   *int64 `json:"waitMs,omitempty" minimum:"0" maximum:"600000" doc:"How long to wait for them. The default is 30,000; a count of 0 must state it."`
	SettleMs *int64 `json:"settleMs,omitempty" minimum:"0" maximum:"600000" doc:"How long to wait after that for one too many. The default is 2,000."`
	Test     string `json:"test,omitempty" maxLength:"2000" doc:"For the run's report."`
	Attempt  *int   `json:"attempt,omitempty" doc:"For the run's report."`
}

// Expectation is how an expectation ended.
type Expectation struct {
	Verdict     verdict.Verdict `json:"verdict" enum:"met,too_many,too_few,smtp_rejected,delivery_in_progress,deleted"`
	Explanation string          `json:"explanation" doc:"It names the mails' subjects, and hides their codes and links."`
	Count       int             `json:"count" doc:"How many mails came."`
	MessageIDs  []string        `json:"messageIds"`
}

// Met reports whether the expectation held.
func (e Expectation) Met() bool { return e.Verdict == verdict.Met }

// ExpectationRecord is an expectation as its run has it.
type ExpectationRecord struct {
	ID string `json:"id"`
	Expectation
	Expected  int          `json:"expected" doc:"How many mails should have come."`
	Test      *string      `json:"test"`
	Attempt   *int         `json:"attempt"`
	Inbox     *string      `json:"inbox" doc:"The address that the expectation named."`
	InboxID   *string      `json:"inboxId"`
	Filter    match.Spec   `json:"filter"`
	CreatedAt message.Time `json:"createdAt"`
	ElapsedMs int64        `json:"elapsedMs"`
}

const (
	defaultSettle = 2 * time.Second
	maxSurplus    = 1000 // how far past the expected count mail is still counted

	// A delivery that is open at the deadline gets this long to end. Its end wakes nobody, so it is looked for often.
	openGrace = time.Second
	openPoll  = 20 * time.Millisecond

	// namedSubjects is how many subjects an explanation can quote.
	namedSubjects = 3
)

// expectation is one expectation under way.
type expectation struct {
	deps    Dependencies
	request ExpectRequest
	scope   *scope

	began    time.Time
	settle   time.Duration
	settling bool
	deadline time.Time

	seen    int64
	matched map[int64]*message.Summary // by seq
	count   verdict.Count
}

// Expect counts a filter's mail, claimed and deleted mail included. It fails as soon as the count is passed.
func (s *Claims) Expect(ctx context.Context, request ExpectRequest) (Expectation, error) {
	began := time.Now()
	wait := optional.Millis(request.WaitMs, defaultWait)
	settle := optional.Millis(request.SettleMs, defaultSettle)
	sc, err := s.inboxes.openScope(request.Spec, wait+settle+openGrace)
	if err != nil {
		return Expectation{}, err
	}
	defer sc.close()
	if request.Count == 0 && request.WaitMs == nil {
		return Expectation{}, problem.Invalid("no_wait",
			"count 0 watches for all of waitMs, so state waitMs: how long must no mail come?")
	}

	e := &expectation{
		deps:     s.deps,
		request:  request,
		scope:    sc,
		began:    began,
		settle:   settle,
		settling: request.Count == 0,
		deadline: began.Add(wait),
		matched:  map[int64]*message.Summary{},
		count:    verdict.Count{Target: targetOf(sc.Window), Want: request.Count},
	}
	waiting := Wait{
		Test: request.Test, Attempt: request.Attempt, Filter: request.Spec, Expected: &request.Count,
		CreatedAt: began, WaitMs: wait.Milliseconds(),
	}
	if err := s.loop(ctx, sc, waiting, func() (wake.Next, error) { return e.look(ctx) }); err != nil {
		return Expectation{}, err
	}
	outcome, err := e.judge(ctx)
	if err != nil {
		return Expectation{}, err
	}
	if outcome.Met() && sc.Inbox != nil && sc.Inbox.IsLease() {
		// If this fails, the next holder merely waits out the quiet time.
		_ = s.deps.DB.Inboxes.Settle(*sc.Inbox)
	}
	if sc.filedUnder != "" {
		id := s.deps.DB.NewSerial()
		s.fileRecord(sc.filedUnder, id, kindExpectation, e.record(id, outcome))
	}
	return outcome, nil
}

func (e *expectation) look(ctx context.Context) (wake.Next, error) {
	isOver := wake.Passed(e.deadline)
	e.count.Open = nil
	if isOver {
		// Open deliveries are noted before the last count, so that one which ends meanwhile is seen by one or the other.
		open := e.deps.Faults.FindOpen(e.scope.Window)
		if open != nil && !open.Began.After(e.deadline) {
			e.count.Open = open
		}
		if err := e.scope.Refresh(); err != nil {
			return wake.Done(), err
		}
	}
	if err := e.countNewMail(ctx); err != nil {
		return wake.Done(), err
	}
	switch {
	case len(e.matched) > e.request.Count:
		return wake.Done(), nil
	case e.isRefusedForGood():
		return wake.Done(), nil
	case len(e.matched) == e.request.Count && !e.settling:
		e.settling = true
		e.deadline = time.Now().Add(e.settle)
		return wake.WaitUntil(e.deadline), nil
	case !isOver:
		return wake.WaitUntil(e.deadline), nil
	case e.count.Open != nil && !wake.Passed(e.deadline.Add(openGrace)):
		return wake.WaitUntil(time.Now().Add(openPoll)), nil
	}
	return wake.Done(), nil
}

// isRefusedForGood leaves out temporary failures, which a retry of some other mail may still make up for.
func (e *expectation) isRefusedForGood() bool {
	return slices.ContainsFunc(e.count.Attempts, func(a message.Attempt) bool { return !a.Temporary() })
}

// countNewMail reads stored mail before deleted mail, so that one which is deleted meanwhile is found in one or the other.
func (e *expectation) countNewMail(ctx context.Context) error {
	if e.scope.StateChanged() {
		e.seen = 0
		clear(e.matched)
		e.count.Unsure = nil
		e.count.Forgotten = 0
	}
	w := e.scope.Window
	span := w.After(e.seen)
	stored, err := e.deps.Searcher.Summaries(ctx, search.Query{Span: span, Term: w.Term(), Limit: e.request.Count + maxSurplus})
	if err != nil {
		return err
	}
	for _, m := range stored {
		e.matched[m.Seq] = m
	}
	deleted, err := tombstonesIn(e.deps.DB, w, e.seen, -1)
	if err != nil {
		return err
	}
	for _, gone := range deleted {
		if !gone.Unsure {
			e.matched[gone.Seq] = &gone.Summary
		} else if e.matched[gone.Seq] == nil {
			e.count.Unsure = append(e.count.Unsure, gone.Tombstone)
		}
	}
	forgotten, err := countForgotten(e.deps.DB, w, e.seen)
	if err != nil {
		return err
	}
	e.count.Forgotten += forgotten
	e.seen = span.UpTo
	if e.request.Count == 0 {
		e.count.Attempts, err = failedDeliveries(ctx, e.deps, w)
	}
	return err
}

func (e *expectation) judge(ctx context.Context) (Expectation, error) {
	outcome := Expectation{Count: len(e.matched), MessageIDs: []string{}}
	for _, seq := range slices.Sorted(maps.Keys(e.matched)) {
		e.count.Matched = append(e.count.Matched, e.matched[seq])
		outcome.MessageIDs = append(outcome.MessageIDs, e.matched[seq].ID)
	}
	e.count.Now = time.Now()
	e.count.DiskWasFull = e.deps.DB.LastFull().After(cmp.Or(e.scope.BoundaryAt, e.began))
	var explanation phrase.Text
	outcome.Verdict, explanation = verdict.Judge(e.count)
	if outcome.Met() {
		outcome.Explanation = explanation.String()
		return outcome, nil
	}
	redactor, err := e.redactor(ctx)
	outcome.Explanation = redactor.Text(explanation)
	return outcome, err
}

// redactor knows the codes of the mails whose subjects the explanation quotes.
func (e *expectation) redactor(ctx context.Context) (verdict.Redactor, error) {
	var codes []string
	unsure := len(e.count.Unsure) > 0
	for _, summary := range e.count.Matched[:min(len(e.count.Matched), namedSubjects)] {
		m, err := e.deps.Mail.Open(ctx, summary.ID)
		if errors.Is(err, store.ErrNotFound) {
			unsure = true
			continue
		}
		if err != nil {
			return verdict.Redactor{}, err
		}
		codes = append(codes, m.Body.Codes()...)
		m.Close()
	}
	redactor := verdict.NewRedactor(verdict.RunReport, codes)
	if unsure {
		return redactor.Unsure(), nil
	}
	return redactor, nil
}

func (e *expectation) record(id store.Serial, outcome Expectation) ExpectationRecord {
	return ExpectationRecord{
		ID:          id.String(),
		Expectation: outcome,
		Expected:    e.request.Count,
		Test:        optional.Of(e.request.Test),
		Attempt:     e.request.Attempt,
		Inbox:       optional.Of(e.scope.Recipient()),
		InboxID:     e.scope.inboxID(),
		Filter:      e.request.Spec,
		CreatedAt:   message.Time{Time: e.began},
		ElapsedMs:   time.Since(e.began).Milliseconds(),
	}
}

// redacted leaves the explanation, which is safe already.
func (r ExpectationRecord) redacted(redactor verdict.Redactor) ExpectationRecord {
	r.Test = redactValue(r.Test, phrase.Name, redactor)
	r.Inbox = redactValue(r.Inbox, phrase.Address, redactor)
	r.Filter = redactFilter(r.Filter, redactor.WithBodyWords(r.Filter.BodyIncludes))
	return r
}
