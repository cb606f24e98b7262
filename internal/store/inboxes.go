package store

import (
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// ErrLeased means that another inbox holds the address.
var ErrLeased = errors.New("the address is held")

// Inbox is one test's use of an address.
type Inbox struct {
	ID           Serial
	Address      string // canonical
	Run          string
	Key          string
	Label        string
	CreatedAfter int64 // the head when it was made
	CreatedAt    time.Time
	After        int64 // its cursor
	Triggers     []time.Time
	TTL          time.Duration // zero for a generated address
	ExpiresAt    time.Time
	EndedAt      time.Time
}

// IsLease reports whether the address is a fixed one that is held for a time.
func (i Inbox) IsLease() bool { return i.TTL > 0 }

// Live reports whether the inbox still holds its address.
func (i Inbox) Live(now time.Time) bool {
	return i.EndedAt.IsZero() && (!i.IsLease() || now.Before(i.ExpiresAt))
}

// TriggeredAt is the time of the last trigger, or zero.
func (i Inbox) TriggeredAt() time.Time {
	if len(i.Triggers) == 0 {
		return time.Time{}
	}
	return i.Triggers[len(i.Triggers)-1]
}

const selectInbox = `SELECT id, address, ifnull(run, ''), ifnull(key, ''), label, created_after, created_at, after, triggers,
	ttl, expires_at, ended_at FROM inboxes `

func readInbox(rows *sql.Rows) (i Inbox, err error) {
	var id, createdAt, ttl, expiresAt, endedAt int64
	var triggers string
	err = rows.Scan(&id, &i.Address, &i.Run, &i.Key, &i.Label, &i.CreatedAfter, &createdAt, &i.After, &triggers, &ttl, &expiresAt, &endedAt)
	i.ID, i.TTL = Serial(id), time.Duration(ttl)*time.Millisecond
	i.CreatedAt, i.ExpiresAt, i.EndedAt = moment(createdAt), moment(expiresAt), moment(endedAt)
	for _, line := range lines(triggers) {
		at, failed := strconv.ParseInt(line, 10, 64)
		i.Triggers, err = append(i.Triggers, moment(at)), errors.Join(err, failed)
	}
	return i, err
}

func inboxByID(db querier, id Serial) (Inbox, error) {
	return first(queryAll(db, readInbox, selectInbox+`WHERE id = ?`, int64(id)))
}

func inboxByAddress(db querier, address string) (Inbox, error) {
	return first(queryAll(db, readInbox, selectInbox+`WHERE address = ? ORDER BY id DESC LIMIT 1`, address))
}

func runInboxes(db querier, run string) ([]Inbox, error) {
	return queryAll(db, readInbox, selectInbox+`WHERE run = ? ORDER BY id`, run)
}

// Inbox reads an inbox by its ID.
func (s *Store) Inbox(id Serial) (Inbox, error) {
	return inboxByID(s.readers, id)
}

// InboxAt reads the latest inbox of a canonical address, live or not.
func (s *Store) InboxAt(address string) (Inbox, error) {
	return inboxByAddress(s.readers, address)
}

func (t *tx) inboxAt(address string) (Inbox, error) {
	var id int64
	err := queryRow(t, `SELECT id FROM inboxes WHERE address = ? ORDER BY id DESC LIMIT 1`, []any{address}, &id)
	if err != nil {
		return Inbox{}, err
	}
	return inboxByID(t, Serial(id))
}

// InboxByKey reads the inbox that was made with an idempotency key.
func (s *Store) InboxByKey(key string) (Inbox, error) { return inboxByKey(s.readers, key) }

func inboxByKey(db querier, key string) (Inbox, error) {
	return first(queryAll(db, readInbox, selectInbox+`WHERE key = ?`, key))
}

// NextInbox reads the inbox that held the same address after this one.
func (s *Store) NextInbox(after Inbox) (Inbox, error) {
	return first(queryAll(s.readers, readInbox, selectInbox+`WHERE address = ? AND id > ? ORDER BY id LIMIT 1`, after.Address, int64(after.ID)))
}

// RunInboxes gives a run's inboxes, oldest first.
func (s *Store) RunInboxes(run string) ([]Inbox, error) { return runInboxes(s.readers, run) }

// AddInbox commits an inbox with its cursor at the head. If its key was used before, it gives that inbox instead; if
// the address is held, it gives the holder with ErrLeased.
func (s *Store) AddInbox(draft Inbox) (inbox Inbox, err error) {
	err = s.write(0, func(t *tx) (err error) {
		now := message.Now()
		if draft.Key != "" {
			if inbox, err = inboxByKey(t, draft.Key); !errors.Is(err, ErrNotFound) {
				return err
			}
		}
		if draft.IsLease() {
			if inbox, err = inboxByAddress(t, draft.Address); err == nil && inbox.Live(now) {
				return ErrLeased
			} else if err != nil && !errors.Is(err, ErrNotFound) {
				return err
			}
			draft.ExpiresAt = now.Add(draft.TTL)
		}
		inbox = draft
		inbox.CreatedAt, inbox.CreatedAfter, inbox.After, inbox.Run = now, t.head, t.head, t.mentionRun(draft.Run)
		t.exec(`INSERT INTO inboxes VALUES (?, ?, ?, ?, ?, ?, ?, ?, '', ?, ?, 0)`, int64(inbox.ID), inbox.Address, nullable(inbox.Run),
			nullable(inbox.Key), inbox.Label, inbox.CreatedAfter, millis(now), inbox.After, inbox.TTL.Milliseconds(), millis(inbox.ExpiresAt))
		return nil
	})
	return inbox, err
}

// maxTriggers is how many of an inbox's triggers are kept for the run's timeline.
const maxTriggers = 100

// ChangeInbox applies change to an inbox inside a transaction. change is told the head, and may refuse with an error.
func (s *Store) ChangeInbox(id Serial, change func(inbox *Inbox, head int64) error) (inbox Inbox, err error) {
	err = s.write(0, func(t *tx) (err error) {
		if inbox, err = inboxByID(t, id); err != nil {
			return err
		}
		if err = change(&inbox, t.head); err != nil {
			return err
		}
		inbox.Run, inbox.Triggers = t.mentionRun(inbox.Run), slices.Clip(inbox.Triggers[max(len(inbox.Triggers)-maxTriggers, 0):])
		triggers := make([]string, len(inbox.Triggers))
		for i, at := range inbox.Triggers {
			triggers[i] = strconv.FormatInt(millis(at), 10)
		}
		t.exec(`UPDATE inboxes SET run = ?, after = ?, triggers = ?, expires_at = ?, ended_at = ? WHERE id = ?`,
			nullable(inbox.Run), inbox.After, strings.Join(triggers, "\n"), millis(inbox.ExpiresAt), millis(inbox.EndedAt), int64(id))
		return nil
	})
	return inbox, err
}
