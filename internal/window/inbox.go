package window

import (
	"errors"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
)

// FindInbox reads an inbox, live or not, by its ID, or the latest one of an address.
func (r *Resolver) FindInbox(name string) (store.Inbox, error) {
	if !strings.Contains(name, "@") {
		inbox, err := r.db.Inboxes.Get(store.ParseSerial(name))
		return inbox, UnknownInbox(name, err)
	}
	address, err := match.ParseAddress(name)
	if err != nil {
		return store.Inbox{}, err
	}
	inbox, err := r.db.Inboxes.ByAddress(address)
	return inbox, UnknownInbox(name, err)
}

// LiveInbox is FindInbox, but refuses an inbox that has ended.
func (r *Resolver) LiveInbox(name string) (store.Inbox, error) {
	inbox, err := r.FindInbox(name)
	if err != nil {
		return store.Inbox{}, err
	}
	return inbox, RequireLive(inbox)
}

// UnknownInbox words store.ErrNotFound for a caller who named an inbox. It returns any other error as it is.
func UnknownInbox(name string, err error) error {
	if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return problem.NotFound("unknown_inbox",
		"There is no inbox %.200q. Make one with POST /v1/inboxes, or name a plain address with to and a boundary.", name)
}

// RequireLive refuses an inbox that was released or has expired.
func RequireLive(inbox store.Inbox) error {
	if inbox.IsLive(time.Now()) {
		return nil
	}
	how := "was released at " + message.Time{Time: inbox.EndedAt}.String()
	if inbox.EndedAt.IsZero() {
		how = "ran out, unused for its ttlMs, at " + message.Time{Time: inbox.ExpiresAt}.String()
	}
	return problem.Gone("lease_ended",
		"Inbox %s %s. Make a new one. To read its mail, list it with to=ADDRESS.", inbox.ID, how)
}
