package mail

import (
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// DelayedDeletes deletes mail after a delay, during which the delete can be cancelled. The mail is left untouched
// until then, so a cancelled delete has nothing to restore. It is safe for concurrent use.
type DelayedDeletes struct {
	mails *Service
	log   *slog.Logger

	mu      sync.Mutex
	pending map[string]delayedDelete // by mail ID
}

type delayedDelete struct {
	timer *time.Timer
	by    string
}

// NewDelayedDeletes makes an empty set of deletes. The caller calls Finish before it closes the database.
func NewDelayedDeletes(mails *Service, log *slog.Logger) *DelayedDeletes {
	return &DelayedDeletes{mails: mails, log: log, pending: map[string]delayedDelete{}}
}

// Schedule deletes a mail after a delay. by is as for Service.Delete.
func (d *DelayedDeletes) Schedule(id string, delay time.Duration, by string) error {
	if _, err := d.mails.Summary(id); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if earlier, ok := d.pending[id]; ok {
		earlier.timer.Stop()
	}
	d.pending[id] = delayedDelete{timer: time.AfterFunc(delay, func() { d.deleteNow(id) }), by: by}
	return nil
}

// Cancel keeps a mail. It fails with ErrNotFound if the mail has been deleted already.
func (d *DelayedDeletes) Cancel(id string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if scheduled, ok := d.pending[id]; ok {
		scheduled.timer.Stop()
		delete(d.pending, id)
	}
	_, err := d.mails.Summary(id)
	return err
}

// Pending returns the stored mail that is about to be deleted, by ID.
func (d *DelayedDeletes) Pending() map[string]*message.Summary {
	mails := map[string]*message.Summary{}
	for _, id := range d.pendingIDs() {
		if m, err := d.mails.Summary(id); err == nil { // it may have been deleted in another way
			mails[id] = m
		}
	}
	return mails
}

// Finish carries out all pending deletes at once.
func (d *DelayedDeletes) Finish() {
	for _, id := range d.pendingIDs() {
		d.deleteNow(id)
	}
}

func (d *DelayedDeletes) pendingIDs() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Keys(d.pending))
}

// deleteNow holds the lock until the mail is gone, so that Cancel cannot succeed for a mail that is then deleted.
func (d *DelayedDeletes) deleteNow(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	scheduled, ok := d.pending[id]
	if !ok {
		return
	}
	scheduled.timer.Stop()
	delete(d.pending, id)
	if _, err := d.mails.Delete([]string{id}, scheduled.by); err != nil {
		d.log.Error("mail not deleted", "message_id", id, "error", err)
	}
}
