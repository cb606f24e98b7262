package fault

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
	"github.com/catcher-mail/catcher/internal/window"
)

// Transaction is one delivery, from its start until its mail or its failed attempt is committed.
// One goroutine uses it.
type Transaction struct {
	service *Service
	began   time.Time
	user    string
	applied []*Rule
	refused []string

	progress progress // guarded by service.open.mu, since diagnoses read it
}

type progress struct {
	recipients   []string
	accepted     message.Acceptances
	headerRuns   []string // known only while there are faults
	delayedBy    string   // a fault's ID
	delayedUntil time.Time
}

type openTransactions struct {
	mu  sync.Mutex
	all map[*Transaction]struct{}
}

// SenderConnected notes that a sender has spoken to us, which a diagnosis of missing mail wants to know.
func (s *Service) SenderConnected() { s.lastConnected.Store(time.Now().UnixMilli()) }

// LastConnected is when a sender last spoke to us, or zero.
func (s *Service) LastConnected() time.Time { return loadTime(&s.lastConnected) }

// OutOfFiles notes that a sender's connection could not be accepted, for lack of a file descriptor.
func (s *Service) OutOfFiles() { s.lastOutOfFiles.Store(time.Now().UnixMilli()) }

// LastOutOfFiles is when OutOfFiles was last called, or zero.
func (s *Service) LastOutOfFiles() time.Time { return loadTime(&s.lastOutOfFiles) }

func loadTime(stored *atomic.Int64) time.Time {
	millis := stored.Load()
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}

// Begin opens a transaction for a sender who logged in as user. The caller ends it.
func (s *Service) Begin(user string) *Transaction {
	s.SenderConnected() // a pooled connection may be far older
	t := &Transaction{service: s, began: message.Now(), user: user}
	t.progress.accepted = message.Acceptances{}
	s.open.mu.Lock()
	defer s.open.mu.Unlock()
	if s.open.all == nil {
		s.open.all = map[*Transaction]struct{}{}
	}
	s.open.all[t] = struct{}{}
	return t
}

// End comes after the mail or the attempt is committed, so that a diagnosis always sees one or the other.
func (t *Transaction) End() {
	t.service.open.mu.Lock()
	defer t.service.open.mu.Unlock()
	delete(t.service.open.all, t)
}

func (t *Transaction) update(change func(*progress)) {
	t.service.open.mu.Lock()
	defer t.service.open.mu.Unlock()
	change(&t.progress)
}

// AddRecipient says whom the transaction is for.
func (t *Transaction) AddRecipient(address string) {
	now := int64(t.service.db.NewSerial())
	t.update(func(p *progress) {
		p.recipients = append(p.recipients, address)
		p.accepted[message.CanonicalAddress(address)] = now
	})
}

// Accepted is for the session of the transaction's mail or attempt, which then belongs to the leases of that time.
func (t *Transaction) Accepted() message.Acceptances { return t.progress.accepted }

// RemoveRecipient takes back a recipient that was refused after all.
func (t *Transaction) RemoveRecipient(address string) {
	t.update(func(p *progress) {
		if i := slices.Index(p.recipients, address); i >= 0 {
			p.recipients = slices.Delete(p.recipients, i, i+1)
		}
	})
}

// Runs returns the runs that ContentFault found in the header.
func (t *Transaction) Runs() []string { return slices.Clone(t.progress.headerRuns) }

// FindOpen returns an open transaction for a window's recipient or else its run, or else for anyone: one that a fault
// is delaying, or else the oldest. It returns nil if there is none.
func (s *Service) FindOpen(w window.Window) *verdict.OpenTransaction {
	var oldest *verdict.OpenTransaction
	for _, t := range s.copyOpen() {
		if !t.isFor(w) {
			continue
		}
		if time.Now().Before(t.progress.delayedUntil) {
			return &verdict.OpenTransaction{Began: t.began, DelayedBy: t.progress.delayedBy, DelayedUntil: t.progress.delayedUntil}
		}
		if oldest == nil || t.began.Before(oldest.Began) {
			oldest = &verdict.OpenTransaction{Began: t.began}
		}
	}
	return oldest
}

// copyOpen lets the caller query the database without holding up every sender.
func (s *Service) copyOpen() []Transaction {
	s.open.mu.Lock()
	defer s.open.mu.Unlock()
	var copies []Transaction
	for t := range s.open.all {
		copied := Transaction{service: s, began: t.began, user: t.user, progress: t.progress}
		copied.progress.recipients = slices.Clone(t.progress.recipients)
		copied.progress.accepted = maps.Clone(t.progress.accepted)
		copies = append(copies, copied)
	}
	return copies
}

func (t *Transaction) isFor(w window.Window) bool {
	switch {
	case w.Inbox != nil:
		accepted, ok := t.progress.accepted[w.Inbox.Address]
		if !ok || !t.envelope().IsFor(w.Inbox.Address) {
			return false
		}
		owner, err := t.service.db.Inboxes.Owner(w.Inbox.Address, store.Serial(accepted))
		return err == nil && owner.ID == w.Inbox.ID
	case w.Recipient() != "":
		return t.envelope().IsFor(w.Recipient())
	case w.Run != "":
		return message.HasName(t.progress.headerRuns, w.Run) ||
			message.HasName(t.service.envelopeRuns(t.progress.recipients, t.user), w.Run)
	}
	return len(t.progress.recipients) > 0
}

func (t *Transaction) envelope() message.Envelope { return message.Envelope{To: t.progress.recipients} }

// envelopeRuns returns the runs that an envelope alone puts its mail in.
func (s *Service) envelopeRuns(recipients []string, user string) []string {
	runs := match.RunMarkers(recipients, user, message.Head{})
	for _, recipient := range recipients {
		inbox, err := s.db.Inboxes.ByAddress(message.CanonicalAddress(recipient))
		if err == nil && inbox.IsLive(time.Now()) {
			runs = message.AppendName(runs, inbox.Run)
		}
	}
	return runs
}
