// Package inbox is the one service behind every door: it delivers, finds, claims and reports on mail.
// An error that is the caller's to mend is a *refusal.Error.
package inbox

import (
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// Limits and defaults that every door shares.
const (
	MaxRecipients = 1000
	MaxWait       = 10 * time.Minute

	defaultWait = 30 * time.Second
)

// Options are the service's settings. The zero value has the defaults.
type Options struct {
	Domain  string // of generated addresses
	MaxSize int64
	Checks  CheckOptions
}

// Inbox is the service. It is safe for concurrent use, and starts no goroutine.
type Inbox struct {
	store   *store.Store
	options Options
	log     *slog.Logger
	started time.Time

	signals       signals
	changes       changes
	flagChanges   changes // of all folders; no feed gets these
	transfers     transfers
	leases        leases
	faults        faults
	totals        totals
	claimCounts   *ClaimCounts
	lastConnected atomic.Int64
	cursorTimes   *lru.Cache[int64, time.Time] // when each place was last handed out as "now"
}

// New makes the service on an open store.
func New(db *store.Store, options Options, log *slog.Logger) *Inbox {
	if options.Domain == "" {
		options.Domain = "inbox.example.com"
	}
	if options.MaxSize == 0 {
		options.MaxSize = 50_000_000
	}
	in := &Inbox{store: db, options: options, log: log, started: message.Now(), claimCounts: newClaimCounts()}
	in.cursorTimes, _ = lru.New[int64, time.Time](4096) // fails only for a size below 1
	db.OnDrop(func(ids []string) { in.announce(Event{Type: EventDeleted, IDs: ids}) })
	return in
}

// MaxSize is the size of the largest mail that is accepted.
func (in *Inbox) MaxSize() int64 { return in.options.MaxSize }

// Health reports whether mail can be accepted.
func (in *Inbox) Health() error { return in.store.Health() }

// Cursor gives the present place in the order of commits.
func (in *Inbox) Cursor() string { return in.handOut(in.store.Head()) }

// handOut remembers the time, so that a diagnosis can say by how much a mail missed this cursor.
func (in *Inbox) handOut(head int64) string {
	in.cursorTimes.Add(head, message.Now())
	return in.store.Cursor(head)
}

// Counts gives the number of stored mails and of unread ones. It reads nothing.
func (in *Inbox) Counts() (stored, unread int64) { return in.store.Counts() }

// Database gives the database's path and its size on disk.
func (in *Inbox) Database() (path string, size int64) { return in.store.File() }

// Started is when the service was made.
func (in *Inbox) Started() time.Time { return in.started }

// Setting reads a value that outlasts restarts. One that was never set is nil.
func (in *Inbox) Setting(name string) ([]byte, error) {
	value, err := in.store.Setting(name)
	return value, ignoreNotFound(err)
}

// SetSetting keeps a value across restarts.
func (in *Inbox) SetSetting(name string, value []byte) error { return in.store.SetSetting(name, value) }

func ignoreNotFound(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

func duration(ms *int64, otherwise time.Duration) time.Duration {
	if ms == nil {
		return otherwise
	}
	return time.Duration(*ms) * time.Millisecond
}
