package inbox

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/store"
)

// MailboxRequest asks for an inbox.
type MailboxRequest struct {
	Run     string `json:"run,omitempty" doc:"The run that the inbox's mail and receipts belong to."`
	Label   string `json:"label,omitempty" maxLength:"500" doc:"A name for people; a generated address starts with its first words."`
	Address string `json:"address,omitempty" maxLength:"1000" doc:"Lease this address instead of generating one."`
	TTLMs   *int64 `json:"ttlMs,omitempty" minimum:"1" maximum:"31536000000" doc:"How long a lease lasts without use; 10 minutes unless told."`
	WaitMs  int64  `json:"waitMs,omitempty" minimum:"0" maximum:"600000" doc:"How long to queue while another holds the address."`
	Key     string `json:"-"`
}

// Mailbox is what the API calls an inbox: one test's use of an address.
type Mailbox struct {
	ID          string        `json:"id"`
	Address     string        `json:"address"`
	RunID       *string       `json:"runId"`
	Label       *string       `json:"label"`
	Cursor      string        `json:"cursor"`
	CreatedAt   message.Time  `json:"createdAt"`
	TriggeredAt *message.Time `json:"triggeredAt" nullable:"true"`
	ExpiresAt   *message.Time `json:"expiresAt" nullable:"true" doc:"Null for a generated address."`

	Triggers []time.Time `json:"-"`
	EndedAt  time.Time   `json:"-"`
}

func (in *Inbox) mailbox(box store.Inbox) Mailbox {
	return Mailbox{
		ID: box.ID.String(), Address: box.Address, RunID: optional.Of(box.Run), Label: optional.Of(box.Label),
		Cursor: in.store.Cursor(box.After), CreatedAt: message.Time{Time: box.CreatedAt},
		TriggeredAt: message.Optional(box.TriggeredAt()), ExpiresAt: message.Optional(box.ExpiresAt),
		Triggers: box.Triggers, EndedAt: box.EndedAt,
	}
}

// NewMailbox generates an address, or leases the one asked for.
func (in *Inbox) NewMailbox(ctx context.Context, request MailboxRequest) (Mailbox, error) {
	box := store.Inbox{Run: strings.TrimSpace(request.Run), Label: request.Label, Key: request.Key}
	var err error
	if box.Run != "" {
		if err := match.CheckRunID(box.Run); err != nil {
			return Mailbox{}, err
		}
	}
	var made store.Inbox
	if request.Address == "" {
		box.ID = in.store.NewSerial()
		box.Address = match.Canonical(slug(box.Label) + box.ID.String() + store.RandomLetters(3) + "@" + in.options.Domain)
		made, err = in.store.AddInbox(box)
	} else if box.Address, err = leasable(request.Address); err == nil {
		box.TTL = duration(request.TTLMs, defaultTTL)
		made, err = in.lease(ctx, box, duration(&request.WaitMs, 0))
	}
	if err != nil {
		return Mailbox{}, err
	}
	if made.IsLease() != box.IsLease() || box.IsLease() && made.Address != box.Address || box.Run != "" && !strings.EqualFold(made.Run, box.Run) {
		return Mailbox{}, refusal.Invalid("idempotency_key_reused",
			"This Idempotency-Key belongs to inbox %s, which has another address or run. Use a new key for each inbox.", made.ID)
	}
	in.announceRun(made.Run)
	return in.mailbox(made), nil
}

func leasable(given string) (string, error) {
	address, err := match.ParseRecipient(given)
	if at := strings.LastIndexByte(address, '@'); err != nil || at < 1 || at == len(address)-1 || address[0] == '*' ||
		strings.ContainsFunc(address, func(r rune) bool { return r < ' ' }) {
		return "", refusal.Invalid("bad_address", "address %.200q is not one mail address, such as admin@example.com.", given)
	}
	return address, nil
}

// slug makes the start of an address from a label. Digits stay out, lest a test take them for a code.
func slug(label string) (start string) {
	for _, word := range strings.FieldsFunc(fold.Loose(label), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if len(start)+len(word) >= 24 {
			break
		}
		start += word + "-"
	}
	return start
}

// liveInbox finds an inbox by its ID or address.
func (in *Inbox) liveInbox(name string) (store.Inbox, error) {
	box, err := in.findInbox(name)
	if err == nil {
		err = checkLive(box)
	}
	return box, err
}

func (in *Inbox) findInbox(name string) (box store.Inbox, err error) {
	if !strings.Contains(name, "@") {
		box, err = in.store.Inbox(store.ParseSerial(name))
	} else if box.Address, err = leasable(name); err == nil {
		box, err = in.store.InboxAt(box.Address)
	}
	return box, unknownInbox(name, err)
}

func unknownInbox(name string, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return refusal.NotFound("unknown_inbox",
			"There is no inbox %.200q. Make one with POST /v1/inboxes, or name a plain address with to and a boundary.", name)
	}
	return err
}

func checkLive(box store.Inbox) error {
	if box.Live(time.Now()) {
		return nil
	}
	how, when := "was released", box.EndedAt
	if when.IsZero() {
		how, when = "ran out, unused for its ttlMs,", box.ExpiresAt
	}
	return refusal.New(http.StatusGone, "lease_ended", "Inbox %s %s at %s. Make a new one; its mail is still there under to.",
		box.ID.String(), how, message.Time{Time: when})
}

// Mailbox gives a live inbox by its ID or address.
func (in *Inbox) Mailbox(name string) (Mailbox, error) {
	box, err := in.liveInbox(name)
	return in.mailbox(box), err
}

// Trigger marks the moment just before the action that sends: earlier mail no longer counts for the inbox.
func (in *Inbox) Trigger(name string) (Mailbox, error) {
	return in.changeMailbox(name, func(box *store.Inbox, head int64) {
		box.After, box.Triggers = head, append(slices.Clip(box.Triggers), message.Now())
	})
}

// Renew keeps a lease for another ttlMs.
func (in *Inbox) Renew(name string) (Mailbox, error) {
	return in.changeMailbox(name, func(*store.Inbox, int64) {})
}

// EndMailbox gives up an inbox's address. Its mail stays.
func (in *Inbox) EndMailbox(name string) error {
	_, err := in.changeMailbox(name, func(box *store.Inbox, _ int64) { box.EndedAt = message.Now() })
	return err
}

// changeMailbox changes a live inbox. That counts as use, so it renews a lease.
func (in *Inbox) changeMailbox(name string, change func(box *store.Inbox, head int64)) (Mailbox, error) {
	box, err := in.findInbox(name)
	if err != nil {
		return Mailbox{}, err
	}
	box, err = in.store.ChangeInbox(box.ID, func(box *store.Inbox, head int64) error {
		if err := checkLive(*box); err != nil {
			return err
		}
		extend(box, 0)
		change(box, head)
		return nil
	})
	if err != nil {
		return Mailbox{}, unknownInbox(name, err)
	}
	in.wakeInbox(box)
	in.announceRun(box.Run)
	return in.mailbox(box), nil
}

func (in *Inbox) wakeInbox(box store.Inbox) {
	in.signals.wake(match.RecipientKey(box.Address), topicLease(box.Address))
	in.reviewFaults(box)
}
