package handoff

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
)

// ClaimRequest asks for one mail, exactly once.
type ClaimRequest struct {
	match.Spec
	WaitMs   *int64          `json:"waitMs,omitempty" minimum:"0" maximum:"600000" doc:"How long to wait. The default is 30,000; 0 looks once."`
	Pick     string          `json:"pick,omitempty" enum:"oldest,newest" doc:"Which unclaimed mail to take. The default is oldest."`
	MinCount int             `json:"minCount,omitempty" minimum:"0" maximum:"10000" doc:"Pick only once this many mails match, claimed ones included."`
	Code     *match.CodeSpec `json:"code,omitempty" doc:"Only mail that holds such a code matches; {} is any code."`
	Link     *match.LinkSpec `json:"link,omitempty" doc:"Only mail that holds such a link matches; {} is any action link."`
	Test     string          `json:"test,omitempty" maxLength:"2000" doc:"Copied into the receipt."`
	Attempt  *int            `json:"attempt,omitempty" doc:"Copied into the receipt."`
	Preview  bool            `json:"preview,omitempty" doc:"Add a few words of each observed mail to a failure."`
	Redacted bool            `json:"redacted,omitempty" doc:"Add a copy of the receipt that is safe to print."`
	Key      string          `json:"-"` // the Idempotency-Key
}

// Claims gives each mail to one test, and answers expectations. It is safe for concurrent use.
type Claims struct {
	deps    Dependencies
	inboxes *Inboxes
	counts  *ClaimCounts
	waits   waits

	progress *lru.Cache[progressKey, progress]
	unclaims atomic.Uint64 // how many claims have been undone
}

// NewClaims makes the service.
func NewClaims(deps Dependencies, inboxes *Inboxes) *Claims {
	remembered, _ := lru.New[progressKey, progress](keptProgress) // fails only for a size below 1
	return &Claims{deps: deps, inboxes: inboxes, counts: newClaimCounts(), progress: remembered}
}

// Counts returns the live counters.
func (s *Claims) Counts() *ClaimCounts { return s.counts }

// Claim waits for a mail that meets the request and takes it. A claim that gets none is no error: its receipt says why.
func (s *Claims) Claim(ctx context.Context, request ClaimRequest) (*Receipt, error) {
	c := &claim{service: s, request: request, began: time.Now()}
	r, err := c.run(ctx)
	if err != nil && ctx.Err() == nil {
		// A repeated request gets its answer even if its inbox has ended since.
		if earlier, replayErr := c.replay(); replayErr == nil {
			r, err = earlier, nil
		}
	}
	if err != nil {
		return nil, err
	}
	if request.Redacted {
		r.Redacted = new(r.redacted(verdict.NewRedactor(verdict.FailureMessage, r.codes())))
	}
	return &r.Receipt, nil
}

// Newest is Claim for a reader who may come back to a mail: it returns the newest match, claimed or not. An unclaimed
// mail is claimed, so that its run has a receipt. For one that was claimed before, the receipt has no claim ID and is
// not kept.
func (s *Claims) Newest(ctx context.Context, request ClaimRequest) (*Receipt, error) {
	c := &claim{service: s, request: request, began: time.Now(), mayReread: true}
	r, err := c.run(ctx)
	if err != nil {
		return nil, err
	}
	return &r.Receipt, nil
}

// Unclaim gives a claimed mail back, for another claim to take.
func (s *Claims) Unclaim(claimID string) error {
	stored, err := s.deps.DB.Receipts.Unclaim(store.ParseSerial(claimID))
	if errors.Is(err, store.ErrNotFound) {
		return problem.NotFound("unknown_claim",
			"There is no claim %.60q: it was released already, or its mail was deleted.", claimID)
	}
	if err != nil {
		return err
	}
	s.unclaims.Add(1)
	summary, err := s.deps.DB.Messages.Get(stored.Seq)
	if err != nil {
		return store.IgnoreNotFound(err)
	}
	s.deps.Mail.WakeFor(summary)
	s.deps.Events.Announce(event.Event{Type: event.Claim, Run: stored.Run, IDs: []string{summary.ID}})
	return nil
}

// Receipt returns the receipt of a claim that holds a mail.
func (s *Claims) Receipt(claimID string) (*Receipt, error) {
	stored, err := s.deps.DB.Receipts.Get(store.ParseSerial(claimID))
	if err != nil {
		return nil, err
	}
	r, err := decodeRecord(stored)
	if err != nil {
		return nil, err
	}
	return &r.Receipt, nil
}

// announce logs, counts and announces a claim that has ended.
func (s *Claims) announce(r *record) {
	logClaim(s.deps.Log, r)
	s.counts.add(&r.Receipt)
	ended := event.Event{Type: event.Claim, Run: optional.OrZero(r.RunID)}
	if r.MessageID != nil {
		ended.IDs = []string{*r.MessageID}
	}
	s.deps.Events.Announce(ended)
}
