package store

import (
	"slices"
	"sync"

	"github.com/catcher-mail/catcher/internal/message"
)

const (
	recentMailCount = 256
	maxRecentBytes  = 16 << 10 // of one mail's summary, and of its content
)

// recentMail caches the newest mail as it was inserted. It has every mail from its oldest one on, so it can also tell
// that an address has had no mail. See cache.go for how it stays true.
type recentMail struct {
	mu    sync.Mutex
	mails []cachedMail // oldest first
}

type cachedMail struct {
	seq  int64
	keys []string    // its posting keys when it was inserted; only the recipients' never change
	row  *summaryRow // nil once the mail has changed
	raw  []byte      // nil once the mail has changed, and for a large one
}

// statesOfNewMail are the states that every cached row is in.
var statesOfNewMail = []message.State{
	message.AnyState, message.StateUnread, message.StateUnclaimed, message.StatePartlyUnclaimed,
}

func (r *recentMail) add(m cachedMail) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.mails) == recentMailCount {
		r.mails[0] = cachedMail{}
		r.mails = r.mails[1:]
	}
	r.mails = append(r.mails, m)
}

func (r *recentMail) markChanged(seq int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i, found := r.search(seq); found {
		r.mails[i].row = nil
		r.mails[i].raw = nil
	}
}

func (r *recentMail) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.mails = nil
}

// search returns the place of the first mail from seq on. The caller holds the lock.
func (r *recentMail) search(seq int64) (i int, found bool) {
	return slices.BinarySearchFunc(r.mails, seq, func(m cachedMail, seq int64) int { return int(m.seq - seq) })
}

// raw returns a mail's content, or nil if it is not cached.
func (r *recentMail) raw(seq int64) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i, found := r.search(seq); found {
		return r.mails[i].raw
	}
	return nil
}

// find returns all rows of a selection, in the span's order. If isKnown is false, only the database can tell.
func (r *recentMail) find(span Span, selection Selection) (rows []*summaryRow, isKnown bool) {
	if !slices.Contains(statesOfNewMail, selection.State) || !message.IsRecipientKey(selection.PostingKey) {
		return nil, false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.mails) == 0 || span.After+1 < r.mails[0].seq {
		return nil, false
	}
	from, _ := r.search(span.After + 1)
	for _, m := range r.mails[from:] {
		if m.seq > span.UpTo || !slices.Contains(m.keys, selection.PostingKey) {
			continue
		}
		if m.row == nil {
			return nil, false
		}
		rows = append(rows, m.row)
	}
	if span.Newest {
		slices.Reverse(rows)
	}
	return rows, true
}
