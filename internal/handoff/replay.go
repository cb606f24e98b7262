package handoff

import (
	"errors"
	"reflect"

	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
)

// replay returns the receipt that the claim's Idempotency-Key already has, or errNoMail.
func (c *claim) replay() (*Receipt, error) {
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

// repeat returns an earlier receipt if it was for the same request. waitMs may differ, since a client retries with
// the time that it has left.
func (c *claim) repeat(stored store.Receipt) (*Receipt, error) {
	r, err := decodeRecord(stored)
	if err != nil {
		return nil, err
	}
	if r.Filter != c.request.Spec || !reflect.DeepEqual(r.Extraction, extractionOf(c.request)) {
		return nil, problem.Invalid("idempotency_key_reused",
			"This Idempotency-Key belongs to claim %s, which asked for other mail. Use a new key for each claim.", stored.ID)
	}
	return &r.Receipt, nil
}
