package handoff

import (
	"errors"
	"reflect"

	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
)

// replay returns the receipt that the claim's Idempotency-Key already has, or errNoMail.
func (c *claim) replay() (*record, error) {
	if c.request.Key == "" {
		return nil, errNoMail
	}
	stored, err := c.service.deps.DB.Receipts.ByKey(c.request.Key)
	if errors.Is(err, store.ErrNotFound) {
		return nil, errNoMail
	}
	if err != nil {
		return nil, err
	}
	return c.repeat(stored)
}

// repeat returns an earlier receipt if it was for the same request.
func (c *claim) repeat(stored store.Receipt) (*record, error) {
	r, err := decodeRecord(stored)
	if err != nil {
		return nil, err
	}
	if !c.isRepeatOf(r) {
		return nil, problem.Invalid("idempotency_key_reused",
			"This Idempotency-Key belongs to claim %s, which was a different request. Use a new key for each claim.", stored.ID)
	}
	return r, nil
}

// isRepeatOf lets waitMs differ, since a client retries with the time that it has left.
func (c *claim) isRepeatOf(r *record) bool {
	// An address names whichever lease has it now.
	if c.scope != nil && c.scope.Inbox != nil && c.scope.Inbox.ID != r.InboxSerial {
		return false
	}
	return r.Filter == c.request.Spec &&
		reflect.DeepEqual(r.Extraction, extractionOf(c.request)) &&
		r.Selection == selectionOf(c.request) &&
		optional.OrZero(r.Test) == c.request.Test &&
		optional.OrZero(r.Attempt) == optional.OrZero(c.request.Attempt)
}
