package handoff

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// History is all that happened in a run, each list oldest first. Nothing in it is redacted.
type History struct {
	Run
	Inboxes  []Inbox
	Messages []*message.Summary
	Receipts []Receipt
	Attempts []message.Attempt

	Expectations []ExpectationRecord
	Waits        []Wait // still waiting, or abandoned

	records []*record // of Receipts
}

// History reads a run.
func (s *Runs) History(ctx context.Context, id string) (*History, error) {
	db := s.deps.DB
	run, err := db.Runs.Get(id)
	if err != nil {
		return nil, unknownRun(id, err)
	}
	page, mailErr := s.deps.Mail.List(ctx, match.Filter{Run: id}, mail.ListOptions{Oldest: true})
	inboxes, inboxErr := db.Inboxes.OfRun(id)
	receipts, receiptErr := db.Receipts.OfRun(id)
	attempts, attemptErr := db.Attempts.Find(store.HistoryQuery{
		Span: store.Span{After: run.After, UpTo: db.Head()}, Run: id, Limit: -1,
	})
	if err := errors.Join(mailErr, inboxErr, receiptErr, attemptErr); err != nil {
		return nil, err
	}
	slices.Reverse(attempts)

	h := &History{Run: s.view(run), Messages: page.Messages, Attempts: attempts}
	for _, inbox := range inboxes {
		h.Inboxes = append(h.Inboxes, s.inboxes.view(inbox))
	}
	for _, receipt := range receipts {
		r, err := decodeRecord(receipt)
		if err != nil {
			return nil, err
		}
		h.records = append(h.records, r)
		h.Receipts = append(h.Receipts, r.Receipt)
	}
	if err := s.addRecords(h); err != nil {
		return nil, err
	}
	return h, nil
}

func (s *Runs) addRecords(h *History) error {
	records, err := s.deps.DB.Runs.Records(h.ID)
	if err != nil {
		return err
	}
	for _, stored := range records {
		switch stored.Kind {
		case kindExpectation:
			h.Expectations, err = appendDecoded(h.Expectations, stored.Body)
		case kindAbandoned:
			h.Waits, err = appendDecoded(h.Waits, stored.Body)
		}
		if err != nil {
			return fmt.Errorf("decode %s %s: %w", stored.Kind, stored.ID, err)
		}
	}
	h.Waits = append(h.Waits, s.claims.waits.ofRun(h.ID)...)
	slices.SortStableFunc(h.Waits, func(a, b Wait) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return nil
}

func appendDecoded[T any](list []T, encoded []byte) ([]T, error) {
	var value T
	err := json.Unmarshal(encoded, &value)
	return append(list, value), err
}

// LeaseIDs returns the IDs of the leases that a mail belongs to.
func LeaseIDs(m *message.Summary) (ids []string) {
	for _, owned := range m.Leases {
		ids = append(ids, store.Serial(owned.Inbox).String())
	}
	return ids
}
