package store

import (
	"database/sql"
	"errors"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// ErrLeased means that another inbox holds the address.
var ErrLeased = errors.New("the address is held")

// maxTriggers is how many of an inbox's triggers are kept for the run's timeline.
const maxTriggers = 100

// Inboxes are the generated and the leased addresses, live or ended.
type Inboxes struct{ store *Store }

const selectInbox = `SELECT id, address, ifnull(run, ''), ifnull(key, ''), label, created_after, created_at, after,
	triggers, ttl, expires_at, ended_at, quiet, settled, late_mail_at, used_at FROM inboxes `

func readInbox(rows *sql.Rows) (i Inbox, err error) {
	var id, createdAt, ttl, expiresAt, endedAt, quiet, lateMailAt, usedAt int64
	var triggersJSON sql.RawBytes
	err = rows.Scan(&id, &i.Address, &i.Run, &i.Key, &i.Label, &i.CreatedAfter, &createdAt, &i.After,
		&triggersJSON, &ttl, &expiresAt, &endedAt, &quiet, &i.Settled, &lateMailAt, &usedAt)
	if err != nil {
		return Inbox{}, err
	}
	i.ID = Serial(id)
	i.CreatedAt = fromMillis(createdAt)
	i.TTL = time.Duration(ttl) * time.Millisecond
	i.ExpiresAt = fromMillis(expiresAt)
	i.EndedAt = fromMillis(endedAt)
	i.Quiet = time.Duration(quiet) * time.Millisecond
	i.LateMailAt = fromMillis(lateMailAt)
	i.UsedAt = fromMillis(usedAt)
	var triggers []int64
	err = decodeList(triggersJSON, &triggers)
	for _, at := range triggers {
		i.Triggers = append(i.Triggers, fromMillis(at))
	}
	return i, err
}

func (s *Store) inboxByID(db querier, id Serial) (Inbox, error) {
	if inbox, found := s.cache.inboxes.get(id); found {
		return inbox, nil
	}
	return first(queryAll(db, readInbox, selectInbox+`WHERE id = ?`, int64(id)))
}

func (s *Store) inboxByAddress(db querier, address string) (Inbox, error) {
	if inbox, found := s.cache.inboxes.byAddress(address); found {
		return inbox, nil
	}
	return first(queryAll(db, readInbox, selectInbox+`WHERE address = ? ORDER BY id DESC LIMIT 1`, address))
}

func inboxByKey(db querier, key string) (Inbox, error) {
	return first(queryAll(db, readInbox, selectInbox+`WHERE key = ?`, key))
}

func inboxesOfRun(db querier, run string) ([]Inbox, error) {
	return queryAll(db, readInbox, selectInbox+`WHERE run = ? ORDER BY id`, run)
}

// Get reads an inbox by its ID.
func (is Inboxes) Get(id Serial) (Inbox, error) { return is.store.inboxByID(is.store.readers, id) }

// ByAddress reads the latest inbox of a canonical address, live or not.
func (is Inboxes) ByAddress(address string) (Inbox, error) {
	return is.store.inboxByAddress(is.store.readers, address)
}

// ByKey reads the inbox that was made with an idempotency key.
func (is Inboxes) ByKey(key string) (Inbox, error) { return inboxByKey(is.store.readers, key) }

// OfRun returns a run's inboxes, oldest first.
func (is Inboxes) OfRun(run string) ([]Inbox, error) { return inboxesOfRun(is.store.readers, run) }

// Next reads the inbox that held an address after the one with this ID.
func (is Inboxes) Next(address string, after Serial) (Inbox, error) {
	return first(queryAll(is.store.readers, readInbox,
		selectInbox+`WHERE address = ? AND id > ? ORDER BY id LIMIT 1`, address, int64(after)))
}

// Add commits an inbox with its cursor at the head. If its key was used before, it returns that inbox instead. If the
// address is held or still closed, it returns the holder with ErrLeased.
func (is Inboxes) Add(draft Inbox) (inbox Inbox, err error) {
	err = is.store.write(0, func(t *tx) (err error) {
		inbox, err = t.addInbox(draft)
		return err
	})
	return inbox, err
}

func (t *tx) addInbox(inbox Inbox) (_ Inbox, err error) {
	now := message.Now()
	if inbox.Key != "" {
		earlier, err := inboxByKey(t, inbox.Key)
		if !errors.Is(err, ErrNotFound) {
			return earlier, err
		}
	}
	if inbox.IsLease() {
		holder, err := t.store.inboxByAddress(t, inbox.Address)
		if IgnoreNotFound(err) != nil {
			return Inbox{}, err
		}
		if err == nil && (holder.IsLive(now) || holder.IsQuiet(now)) {
			return holder, ErrLeased
		}
		inbox.ExpiresAt = now.Add(inbox.TTL)
	}
	if inbox.Run, err = t.ensureRun(inbox.Run); err != nil {
		return Inbox{}, err
	}
	inbox.CreatedAt = now
	inbox.UsedAt = now
	inbox.CreatedAfter = t.head
	inbox.After = t.head
	err = t.exec(`INSERT INTO inboxes (id, address, run, key, label, created_after, created_at, after,
			triggers, ttl, expires_at, ended_at, quiet, used_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, '[]', ?, ?, 0, ?, ?)`,
		int64(inbox.ID), inbox.Address, nullable(inbox.Run), nullable(inbox.Key), inbox.Label, inbox.CreatedAfter,
		toMillis(now), inbox.After, inbox.TTL.Milliseconds(), toMillis(inbox.ExpiresAt), inbox.Quiet.Milliseconds(), toMillis(now))
	if err == nil && !inbox.IsLease() {
		t.store.cache.inboxes.add(inbox)
	}
	return inbox, err
}

// Change applies change to an inbox inside a transaction. change is told the head, and may refuse with an error.
func (is Inboxes) Change(id Serial, change func(inbox *Inbox, head int64) error) (inbox Inbox, err error) {
	err = is.store.write(0, func(t *tx) (err error) {
		if inbox, err = t.store.inboxByID(t, id); err != nil {
			return err
		}
		if err := change(&inbox, t.head); err != nil {
			return err
		}
		if inbox.Run, err = t.ensureRun(inbox.Run); err != nil {
			return err
		}
		inbox.UsedAt = message.Now()
		inbox.Triggers = inbox.Triggers[max(len(inbox.Triggers)-maxTriggers, 0):]
		triggers := make([]int64, len(inbox.Triggers))
		for i, at := range inbox.Triggers {
			triggers[i] = toMillis(at)
		}
		return t.exec(`UPDATE inboxes SET run = ?, after = ?, triggers = ?, expires_at = ?, ended_at = ?,
				settled = ?, used_at = ? WHERE id = ?`,
			nullable(inbox.Run), inbox.After, jsonList(triggers), toMillis(inbox.ExpiresAt), toMillis(inbox.EndedAt),
			inbox.Settled, toMillis(inbox.UsedAt), int64(id))
	})
	return inbox, err
}

// Settle marks a lease as settled, unless it has been triggered since it was read.
func (is Inboxes) Settle(inbox Inbox) error {
	return is.store.write(0, func(t *tx) error { return t.settle(inbox) })
}

func (t *tx) settle(inbox Inbox) error {
	if !inbox.IsLease() {
		return nil
	}
	return t.exec(`UPDATE inboxes SET settled = 1 WHERE id = ? AND after = ? AND ifnull(triggers ->> '$[#-1]', 0) = ?`,
		int64(inbox.ID), inbox.After, toMillis(inbox.TriggeredAt()))
}
