package inbox

import (
	"reflect"

	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/store"
)

// replay gives the receipt that the claim's key already has, if any.
func (in *Inbox) replay(c *claim) (*Receipt, error) {
	if c.Key == "" {
		return nil, nil
	}
	stored, err := in.store.ReceiptByKey(c.Key)
	if err != nil {
		return nil, ignoreNotFound(err)
	}
	return c.repeat(stored)
}

// repeat lets the budget differ, since a client retries with what is left of it.
func (c *claim) repeat(stored store.Receipt) (*Receipt, error) {
	r, err := readRecord(stored)
	if err != nil {
		return nil, err
	}
	if r.Filter != c.Spec || !reflect.DeepEqual(r.Ask, ask{c.Code, c.Link}) {
		return nil, refusal.Invalid("idempotency_key_reused",
			"This Idempotency-Key belongs to claim %s, which asked for other mail. Use a new key for each claim.", stored.ID)
	}
	return &r.Receipt, nil
}
