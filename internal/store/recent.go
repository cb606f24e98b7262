package store

import (
	"slices"
	"sort"
	"sync"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

const (
	recentMails     = 512
	recentBytes     = 2 << 20
	recentMailBytes = 64 << 10 // of a larger mail only the summary is kept
)

// recent mirrors the newest mail in memory. Nearly every claim is for mail that has only just come, and a read from
// SQLite right after a commit is at its slowest, since each commit empties the readers' page caches.
type recent struct {
	mu    sync.RWMutex
	floor int64 // all stored mail after this seq is here
	mails []recentMail
	bytes int
}

type recentMail struct {
	summary *message.Summary
	keys    []string
	raw     []byte
}

func (m recentMail) weight() int {
	return len(m.raw) + len(m.summary.Subject) + 100*(len(m.keys)+len(m.summary.To)+len(m.summary.Cc))
}

func (r *recent) add(mail recentMail) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.mails, r.bytes = append(r.mails, mail), r.bytes+mail.weight()
	for len(r.mails) > 0 && (len(r.mails) > recentMails || r.bytes > recentBytes) {
		r.floor, r.bytes = r.mails[0].summary.Seq, r.bytes-r.mails[0].weight()
		r.mails[0] = recentMail{}
		r.mails = r.mails[1:]
	}
}

// after gives the position of the first mail after seq.
func (r *recent) after(seq int64) int {
	return sort.Search(len(r.mails), func(i int) bool { return r.mails[i].summary.Seq > seq })
}

func (r *recent) find(seq int64) (int, bool) {
	i := r.after(seq - 1)
	return i, i < len(r.mails) && r.mails[i].summary.Seq == seq
}

func (r *recent) get(seq int64) (recentMail, bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if i, ok := r.find(seq); ok {
		return r.mails[i], true
	}
	return recentMail{}, false
}

// update changes a copy, since readers may hold the old summary.
func (r *recent) update(seq int64, change func(*message.Summary)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i, ok := r.find(seq); ok {
		mail, summary := &r.mails[i], *r.mails[i].summary
		change(&summary)
		if !slices.Equal(summary.Tags, mail.summary.Tags) {
			r.bytes -= mail.weight()
			mail.keys = match.Keys(&summary)
			r.bytes += mail.weight()
		}
		mail.summary = &summary
	}
}

func (r *recent) remove(seq int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i, ok := r.find(seq); ok {
		r.bytes -= r.mails[i].weight()
		r.mails = slices.Delete(r.mails, i, i+1)
	}
}

// between gives the mail with this key (any, if empty) in as much of the span as is here, oldest first, and the seq
// after which that part starts.
func (r *recent) between(span Span, key string) (found []*message.Summary, after int64) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, mail := range r.mails[r.after(span.After):] {
		if mail.summary.Seq <= span.UpTo && (key == "" || slices.Contains(mail.keys, key)) {
			found = append(found, mail.summary)
		}
	}
	return found, max(span.After, r.floor)
}

// covers reports whether seq lies in the mirrored part of the order.
func (r *recent) covers(seq int64) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return seq > r.floor
}
