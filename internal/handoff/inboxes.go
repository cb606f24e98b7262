// Package handoff hands mail to tests: inboxes and leases, claims, expectations, runs and reports. An error that the
// caller can fix is a *problem.Error.
package handoff

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
	"github.com/catcher-mail/catcher/internal/wake"
	"github.com/catcher-mail/catcher/internal/window"
)

// Dependencies are what this package's services are built on.
type Dependencies struct {
	DB       *store.Store
	Loader   *content.Loader
	Searcher *search.Searcher
	Windows  *window.Resolver
	Hub      *wake.Hub
	Events   *event.Log
	Mail     *mail.Service
	Faults   *fault.Service
	Log      *slog.Logger

	Ports verdict.Ports // for diagnoses to name
}

// InboxRequest asks for an inbox.
type InboxRequest struct {
	Run     string `json:"run,omitempty" doc:"The run that the inbox's mail and receipts belong to."`
	Label   string `json:"label,omitempty" maxLength:"500" doc:"A name for people; a generated address starts with its first words."`
	Address string `json:"address,omitempty" pattern:"\\S" maxLength:"1000" doc:"Lease this address instead of generating one."`
	TTLMs   *int64 `json:"ttlMs,omitempty" minimum:"1" maximum:"31536000000" doc:"How long a lease lasts without use. The default is 10 minutes."`
	WaitMs  int64  `json:"waitMs,omitempty" minimum:"0" maximum:"600000" doc:"How long to queue while another holds the address."`
	QuietMs *int64 `json:"quietMs,omitempty" minimum:"0" maximum:"60000" doc:"How long the address stays closed if this lease ends before a claim or expectation has passed. The default is 5,000."`
	Domain  string `json:"domain,omitempty" maxLength:"1000" doc:"Generate the address at this domain."`
	Key     string `json:"-"` // the Idempotency-Key
}

// Inbox is one test's use of an address.
type Inbox struct {
	ID          string        `json:"id"`
	Address     string        `json:"address"`
	RunID       *string       `json:"runId"`
	Label       *string       `json:"label"`
	Cursor      string        `json:"cursor"`
	CreatedAt   message.Time  `json:"createdAt"`
	TriggeredAt *message.Time `json:"triggeredAt" nullable:"true"`
	ExpiresAt   *message.Time `json:"expiresAt" nullable:"true" doc:"Null for a generated address."`

	Triggers []time.Time `json:"-"`
	EndedAt  time.Time   `json:"-"` // zero unless it was released
	EndsAt   time.Time   `json:"-"` // when it was released, or else expires
}

// Inboxes creates, triggers and ends inboxes. A name is an inbox's ID or its address. It is safe for concurrent use.
type Inboxes struct {
	deps    Dependencies
	domain  string
	queues  leaseQueues
	holders leaseHolders
}

// NewInboxes makes the service. Generated addresses are at domain.
func NewInboxes(deps Dependencies, domain string) *Inboxes {
	return &Inboxes{deps: deps, domain: domain}
}

func (s *Inboxes) view(stored store.Inbox) Inbox {
	return Inbox{
		ID:          stored.ID.String(),
		Address:     stored.Address,
		RunID:       optional.Of(stored.Run),
		Label:       optional.Of(stored.Label),
		Cursor:      s.deps.DB.Cursor(stored.After),
		CreatedAt:   message.Time{Time: stored.CreatedAt},
		TriggeredAt: message.Optional(stored.TriggeredAt()),
		ExpiresAt:   message.Optional(stored.ExpiresAt),
		Triggers:    stored.Triggers,
		EndedAt:     stored.EndedAt,
		EndsAt:      stored.EndsAt(),
	}
}

// Create generates an address, or leases the one asked for.
func (s *Inboxes) Create(ctx context.Context, request InboxRequest) (Inbox, error) {
	draft, err := s.draft(request)
	if err != nil {
		return Inbox{}, err
	}
	var created store.Inbox
	if draft.IsLease() {
		created, err = s.lease(ctx, draft, time.Duration(request.WaitMs)*time.Millisecond)
	} else {
		created, err = s.deps.DB.Inboxes.Add(draft)
	}
	if err != nil {
		return Inbox{}, err
	}
	if !isAsRequested(created, draft) {
		return Inbox{}, problem.Invalid("idempotency_key_reused",
			"This Idempotency-Key belongs to inbox %s, which was asked for with other fields. Use a new key for each inbox.", created.ID)
	}
	s.deps.Events.AnnounceRun(created.Run)
	return s.view(created), nil
}

func (s *Inboxes) draft(request InboxRequest) (draft store.Inbox, err error) {
	draft = store.Inbox{Run: strings.TrimSpace(request.Run), Label: request.Label, Key: request.Key}
	if draft.Run != "" {
		if err := match.CheckRunID(draft.Run); err != nil {
			return store.Inbox{}, err
		}
	}
	if request.Address != "" {
		if request.Domain != "" {
			return store.Inbox{}, problem.Invalid("bad_domain", "Give address or domain, not both: an address has its domain.")
		}
		draft.Quiet = optional.Millis(request.QuietMs, defaultQuiet)
		draft.TTL = optional.Millis(request.TTLMs, defaultTTL)
		draft.Address, err = match.ParseAddress(request.Address)
		return draft, err
	}
	domain := cmp.Or(strings.TrimPrefix(strings.TrimSpace(request.Domain), "@"), s.domain)
	if request.Domain != "" && !match.IsDomain(domain) {
		return store.Inbox{}, problem.Invalid("bad_domain", "domain %.200q is not a domain such as example.com.", request.Domain)
	}
	draft.ID = s.deps.DB.NewSerial()
	local := slug(draft.Label) + draft.ID.String() + store.RandomLetters(3)
	draft.Address = message.CanonicalAddress(local + "@" + domain)
	return draft, nil
}

// isAsRequested is false where an Idempotency-Key has brought back the inbox of a different request.
func isAsRequested(inbox, draft store.Inbox) bool {
	if inbox.TTL != draft.TTL || inbox.Quiet != draft.Quiet || inbox.Label != draft.Label {
		return false
	}
	_, domain := message.SplitAddress(inbox.Address)
	_, wantedDomain := message.SplitAddress(draft.Address)
	if domain != wantedDomain || draft.IsLease() && inbox.Address != draft.Address {
		return false
	}
	return draft.Run == "" || strings.EqualFold(inbox.Run, draft.Run)
}

// slug makes the start of an address from a label. It has no digits, which a test could take for a code.
func slug(label string) (start string) {
	const maxLength = 24
	isNoLetter := func(r rune) bool { return r < 'a' || r > 'z' }
	for _, word := range strings.FieldsFunc(fold.Loose(label), isNoLetter) {
		if len(start)+len(word) >= maxLength {
			break
		}
		start += word + "-"
	}
	return start
}

// Get returns a live inbox.
func (s *Inboxes) Get(name string) (Inbox, error) {
	inbox, err := s.deps.Windows.LiveInbox(name)
	return s.view(inbox), err
}

// Trigger marks the moment just before the action that sends: earlier mail no longer counts for the inbox.
func (s *Inboxes) Trigger(name string) (Inbox, error) {
	inbox, err := s.change(name, func(inbox *store.Inbox, head int64) {
		inbox.After = head
		inbox.Settled = false
		inbox.Triggers = append(inbox.Triggers, message.Now())
	})
	return s.view(inbox), err
}

// Renew keeps a lease for another ttlMs.
func (s *Inboxes) Renew(name string) (Inbox, error) {
	inbox, err := s.change(name, func(*store.Inbox, int64) {})
	return s.view(inbox), err
}

// End gives up an inbox's address. Its mail stays.
func (s *Inboxes) End(name string) error {
	inbox, err := s.change(name, func(inbox *store.Inbox, _ int64) { inbox.EndedAt = message.Now() })
	if err != nil {
		return err
	}
	s.deps.Faults.EndForInbox(inbox.ID)
	return nil
}

// joinRun files an inbox that has no run under this one.
func (s *Inboxes) joinRun(id store.Serial, run string) error {
	_, err := s.change(id.String(), func(inbox *store.Inbox, _ int64) { inbox.Run = cmp.Or(inbox.Run, run) })
	return err
}

// change changes a live inbox. That counts as use, so it renews a lease.
func (s *Inboxes) change(name string, change func(inbox *store.Inbox, head int64)) (store.Inbox, error) {
	found, err := s.deps.Windows.FindInbox(name)
	if err != nil {
		return store.Inbox{}, err
	}
	changed, err := s.deps.DB.Inboxes.Change(found.ID, func(inbox *store.Inbox, head int64) error {
		if err := window.RequireLive(*inbox); err != nil {
			return err
		}
		extendLease(inbox, 0)
		change(inbox, head)
		return nil
	})
	if err != nil {
		return store.Inbox{}, window.UnknownInbox(name, err)
	}
	s.wakeFor(changed)
	s.deps.Events.AnnounceRun(changed.Run)
	return changed, nil
}

// wakeFor wakes those who wait on an inbox, and those who queue for its address.
func (s *Inboxes) wakeFor(inbox store.Inbox) {
	s.deps.Hub.Wake(message.RecipientKey(inbox.Address), leaseTopic(inbox.Address))
}
