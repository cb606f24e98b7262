package store

import (
	"errors"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// owners says whose a mail or an attempt is.
type owners struct {
	runs     []string
	leases   message.LeasedCopies
	nonInbox bool // some recipient is no inbox
}

// ownersOf finds the inbox of each recipient, and joins their runs with those that the mail's markers name.
func (t *tx) ownersOf(recipients, markedRuns []string, accepted message.Acceptances) (owners, error) {
	var found owners
	for _, id := range markedRuns {
		run, err := t.ensureRun(id)
		if err != nil {
			return owners{}, err
		}
		found.runs = append(found.runs, run)
	}
	now := message.Now()
	for _, recipient := range recipients {
		inbox, err := t.store.ownerOf(t, recipient, Serial(accepted[recipient]), now)
		if errors.Is(err, ErrNotFound) {
			found.nonInbox = true
			continue
		}
		if err != nil {
			return owners{}, err
		}
		if inbox.IsLease() {
			owned := message.LeasedCopy{Recipient: recipient, Inbox: int64(inbox.ID), Late: !inbox.IsLive(now)}
			found.leases = append(found.leases, owned)
		}
		if inbox.IsLease() || inbox.IsLive(now) {
			found.runs = message.AppendName(found.runs, inbox.Run)
		}
	}
	return found, nil
}

// Owner returns the inbox that a delivery to an address belongs to. accepted is when its recipient was accepted, or 0.
func (is Inboxes) Owner(address string, accepted Serial) (Inbox, error) {
	return is.store.ownerOf(is.store.readers, address, accepted, message.Now())
}

// ownerOf prefers the inbox that had the address when the recipient was accepted to the one that has it now.
func (s *Store) ownerOf(db querier, address string, accepted Serial, now time.Time) (Inbox, error) {
	latest, err := s.inboxByAddress(db, address)
	if err != nil {
		return Inbox{}, err
	}
	if accepted != 0 {
		then := latest
		if latest.ID > accepted {
			then, err = first(queryAll(db, readInbox,
				selectInbox+`WHERE address = ? AND id < ? ORDER BY id DESC LIMIT 1`, address, int64(accepted)))
		}
		if IgnoreNotFound(err) != nil {
			return Inbox{}, err
		}
		if err == nil && then.ownedAddressAt(accepted) {
			return then, nil
		}
	}
	if !latest.OwnsAddress(now) {
		return Inbox{}, ErrNotFound
	}
	return latest, nil
}

// ownedAddressAt is OwnsAddress for a moment that has passed.
func (i Inbox) ownedAddressAt(moment Serial) bool {
	// Times are stored to the millisecond, so the whole of the lease's last one counts.
	return !i.IsLease() || time.UnixMicro(int64(moment)).UnixMilli() <= i.OpensAt().UnixMilli()
}

// noteLateMail records mail that came in a lease's quiet time, which opens the address sooner.
func (t *tx) noteLateMail(leases message.LeasedCopies, now time.Time) error {
	for _, owned := range leases {
		if !owned.Late {
			continue
		}
		inbox, err := t.store.inboxByID(t, Serial(owned.Inbox))
		if err != nil {
			return err
		}
		if !inbox.IsQuiet(now) {
			continue
		}
		if err := t.exec(`UPDATE inboxes SET late_mail_at = ? WHERE id = ?`, toMillis(now), owned.Inbox); err != nil {
			return err
		}
	}
	return nil
}
