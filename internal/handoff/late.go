package handoff

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
)

// Late is a mail that came after its claim had given up, or after its lease had ended.
type Late struct {
	MessageID string `json:"messageId"`
	LateByMs  int64  `json:"lateByMs"`
}

// failedRequest is the failed claims of a run that asked for the same mail, so that they are looked into together.
type failedRequest struct {
	term    match.Term
	inbox   bool      // it names an inbox, whose mail need not be in the run
	records []*record // those that no mail has been found for yet, oldest first
}

// lateMail lists each late mail once, oldest first.
func (s *Runs) lateMail(ctx context.Context, h *History) ([]Late, error) {
	finder := &lateFinder{deps: s.deps, found: map[int64]Late{}}
	var ofRun []*failedRequest
	for _, request := range failedRequests(h.records) {
		if !request.inbox {
			ofRun = append(ofRun, request)
		} else if err := finder.searchInbox(ctx, request); err != nil {
			return nil, err
		}
	}
	for _, m := range h.Messages {
		if err := finder.test(ctx, m, ofRun); store.IgnoreNotFound(err) != nil {
			return nil, err
		}
	}
	finder.addAfterLeases(h)

	late := []Late{}
	for _, seq := range slices.Sorted(maps.Keys(finder.found)) {
		late = append(late, finder.found[seq])
	}
	return late, nil
}

func failedRequests(records []*record) (requests []*failedRequest) {
	byKey := map[progressKey]*failedRequest{}
	for _, r := range records {
		if r.Verdict == verdict.Claimed {
			continue
		}
		// Only mail after the claim's end is looked at, so its boundary makes no difference.
		spec := r.Filter
		spec.After = ""
		spec.Since = ""
		key := newProgressKey(spec, r.InboxSerial, r.Extraction)
		if byKey[key] == nil {
			term, err := termOfRecord(r, spec)
			if err != nil {
				continue // an older catcher took this filter; no mail can be tested against it now
			}
			byKey[key] = &failedRequest{term: term, inbox: spec.Inbox != ""}
			requests = append(requests, byKey[key])
		}
		byKey[key].records = append(byKey[key].records, r)
	}
	for _, request := range requests {
		slices.SortStableFunc(request.records, func(a, b *record) int { return cmp.Compare(a.UpTo, b.UpTo) })
	}
	return requests
}

// termOfRecord leaves out the run, since without an inbox only the run's own mail is tested.
func termOfRecord(r *record, spec match.Spec) (match.Term, error) {
	filter, err := spec.Filter()
	if err != nil {
		return match.Term{}, err
	}
	criteria, err := match.NewCriteria(r.Extraction.Code, r.Extraction.Link)
	if err != nil {
		return match.Term{}, err
	}
	terms := append(filter.Terms, criteria.Extractable())
	if spec.Inbox != "" {
		terms = slices.Insert(terms, 0, match.ForInbox(optional.OrZero(r.Inbox), int64(r.InboxSerial)))
	}
	return match.And(terms...), nil
}

type lateFinder struct {
	deps  Dependencies
	found map[int64]Late // by seq
}

// searchInbox reads an inbox's mail from its first failed claim until its address went to another test.
func (f *lateFinder) searchInbox(ctx context.Context, request *failedRequest) error {
	first := request.records[0]
	span := store.Span{After: first.UpTo, UpTo: f.deps.DB.Head()}
	next, err := f.deps.DB.Inboxes.Next(optional.OrZero(first.Inbox), first.InboxSerial)
	if store.IgnoreNotFound(err) != nil {
		return err
	}
	if err == nil {
		span.UpTo = next.CreatedAfter
	}
	return f.deps.Searcher.Each(ctx, search.Query{Span: span, Term: request.term}, func(m *content.Mail) error {
		f.settle(request, m.Summary)
		if len(request.records) == 0 {
			return search.Stop
		}
		return nil
	})
}

// test parses a mail at most once, however many requests it is tested for.
func (f *lateFinder) test(ctx context.Context, summary *message.Summary, requests []*failedRequest) error {
	m := f.deps.Loader.Mail(summary)
	defer m.Close()
	for _, request := range requests {
		if !request.endedBefore(summary) {
			continue
		}
		matches, err := m.Matches(ctx, request.term)
		if err != nil {
			return err
		}
		if matches {
			f.settle(request, summary)
		}
	}
	return nil
}

func (r *failedRequest) endedBefore(m *message.Summary) bool {
	return len(r.records) > 0 && r.records[0].UpTo < m.Seq
}

// settle makes a matching mail the late one for all of a request's claims that had ended before it.
func (f *lateFinder) settle(request *failedRequest, m *message.Summary) {
	for request.endedBefore(m) {
		f.add(m, request.records[0].ObservedAt.Time)
		request.records = request.records[1:]
	}
}

// addAfterLeases adds the mail that belongs to one of the run's leases, but came after its end.
func (f *lateFinder) addAfterLeases(h *History) {
	ends := map[string]time.Time{}
	for _, inbox := range h.Inboxes {
		ends[inbox.ID] = inbox.EndsAt
	}
	for _, m := range h.Messages {
		for _, owned := range m.Leases {
			end, isOfRun := ends[store.Serial(owned.Inbox).String()]
			if owned.Late && isOfRun {
				f.add(m, end)
			}
		}
	}
}

func (f *lateFinder) add(m *message.Summary, due time.Time) {
	if _, listed := f.found[m.Seq]; !listed {
		f.found[m.Seq] = Late{MessageID: m.ID, LateByMs: millisBetween(due, m.ReceivedAt)}
	}
}
