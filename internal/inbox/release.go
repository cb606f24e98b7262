package inbox

import (
	"errors"

	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/store"
)

// Release gives a claimed mail back, for another claim to take.
func (in *Inbox) Release(claimID string) error {
	stored, err := in.store.Release(store.ParseSerial(claimID))
	if errors.Is(err, store.ErrNotFound) {
		return refusal.NotFound("unknown_claim", "There is no claim %.60q: it was released already, or its mail was deleted.", claimID)
	} else if err != nil {
		return err
	}
	summary, err := in.store.Summary(stored.Seq)
	if err == nil {
		in.wakeFor(summary)
		in.announce(Event{Type: EventClaim, Run: stored.Run, IDs: []string{summary.ID}})
	}
	return ignoreNotFound(err)
}
