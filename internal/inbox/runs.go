package inbox

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/store"
)

// Run groups the mail, inboxes and receipts of one test run.
type Run struct {
	ID        string       `json:"id"`
	Cursor    *string      `json:"cursor" doc:"Null for a run that was only mentioned."`
	CreatedAt message.Time `json:"createdAt"`
}

func (in *Inbox) run(stored store.Run) Run {
	run := Run{ID: stored.ID, CreatedAt: message.Time{Time: stored.CreatedAt}}
	if stored.HasCursor {
		run.Cursor = new(in.store.Cursor(stored.After))
	}
	return run
}

// StartRun creates a run with a cursor, making up an ID if none is given. One that exists is left as it is.
func (in *Inbox) StartRun(id string) (run Run, created bool, err error) {
	if id = strings.TrimSpace(id); id == "" {
		id = in.store.NewSerial().String()
	}
	if err := match.CheckRunID(id); err != nil {
		return Run{}, false, err
	}
	stored, created, err := in.store.StartRun(id)
	if created {
		in.announceRun(id)
	}
	return in.run(stored), created, err
}

// Runs gives the newest runs.
func (in *Inbox) Runs(limit int) ([]Run, error) {
	stored, err := in.store.Runs(limit)
	runs := make([]Run, len(stored))
	for i, run := range stored {
		runs[i] = in.run(run)
	}
	return runs, err
}

// DeleteRun deletes a run with its inboxes, receipts and mail, but for mail that another run has too.
func (in *Inbox) DeleteRun(ctx context.Context, id, by string) error {
	if _, err := in.store.Run(id); err != nil {
		return unknownRun(id, err)
	}
	var own []string
	err := in.each(ctx, store.Query{Span: store.Span{UpTo: in.store.Head()}, Term: match.InRun(id)}, func(m *match.Mail) error {
		shared := slices.ContainsFunc(m.Runs, func(other string) bool {
			if strings.EqualFold(other, id) {
				return false
			}
			_, err := in.store.Run(other)
			return !errors.Is(err, store.ErrNotFound)
		})
		if !shared {
			own = append(own, m.ID)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if _, err := in.Delete(own, by); err != nil {
		return err
	}
	boxes, err := in.store.DeleteRun(id)
	for _, box := range boxes {
		in.wakeInbox(box)
	}
	in.endFaults(func(rule *FaultRule) bool { return strings.EqualFold(rule.Run, id) })
	in.announceRun(id)
	return unknownRun(id, err)
}

func unknownRun(id string, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return refusal.NotFound("unknown_run", "There is no run %.80q. GET /v1/runs lists those that there are.", id)
	}
	return err
}

// History is all that happened in a run, each list oldest first. Nothing in it is redacted, and its mail may lack digests.
type History struct {
	Run
	Mailboxes []Mailbox
	Messages  []*message.Summary
	Receipts  []Receipt
	Attempts  []message.Attempt

	records []*record
}

// History reads a run.
func (in *Inbox) History(ctx context.Context, id string) (*History, error) {
	stored, err := in.store.Run(id)
	if err != nil {
		return nil, unknownRun(id, err)
	}
	h := &History{Run: in.run(stored)}
	page, mailErr := in.List(ctx, match.Filter{Run: id}, ListOptions{Oldest: true, Bare: true})
	boxes, boxErr := in.store.RunInboxes(id)
	receipts, receiptErr := in.store.RunReceipts(id)
	h.Attempts, err = in.store.Attempts(store.TraceQuery{Span: store.Span{After: stored.After, UpTo: in.store.Head()}, Run: id, Limit: -1})
	if err := errors.Join(mailErr, boxErr, receiptErr, err); err != nil {
		return nil, err
	}
	slices.Reverse(h.Attempts)
	h.Messages = page.Messages
	for _, box := range boxes {
		h.Mailboxes = append(h.Mailboxes, in.mailbox(box))
	}
	for _, receipt := range receipts {
		r, err := readRecord(receipt)
		if err != nil {
			return nil, err
		}
		h.records, h.Receipts = append(h.records, r), append(h.Receipts, r.Receipt)
	}
	return h, nil
}
