// Package folder is the view that IMAP and POP3 clients have of the mail: a numbered list with each account's own flags.
package folder

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/search"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/wake"
)

// topicFlags is woken when any account's flags change.
const topicFlags = "flags"

// Service opens folders. It is safe for concurrent use.
type Service struct {
	db       *store.Store
	loader   *content.Loader
	searcher *search.Searcher
	hub      *wake.Hub
	events   *event.Log
	flags    *event.Log // of all folders; no feed gets these
}

// New makes the service.
func New(db *store.Store, loader *content.Loader, searcher *search.Searcher, hub *wake.Hub, events *event.Log) *Service {
	return &Service{
		db: db, loader: loader, searcher: searcher, hub: hub, events: events,
		flags: event.NewLog(hub, topicFlags),
	}
}

// Entry is a mail in a Folder. One that is Removed has gone, but keeps its index until Compact.
type Entry = store.Entry

// Folder is one client's view of an account's mail. A mail keeps its index until the client can be told otherwise.
// One goroutine uses it at a time, and it need not be closed.
type Folder struct {
	Entries Entries

	service    *Service
	stored     store.Folder
	term       match.Term // holds for the account's mail
	head       int64      // Entries has all mail up to here
	hasRemoved bool

	seenEvents, seenFlagEvents int
}

// Open reads which mail an account has, and its flags.
func (s *Service) Open(account Account) (*Folder, error) {
	f := &Folder{service: s, stored: store.Folder{Name: account.name}}
	if account.address != "" {
		f.stored.PostingKey = message.RecipientKey(account.address)
		f.term = match.To(account.address)
	}
	_, err := f.Refresh()
	return f, err
}

// Generation stays the same for as long as a Seq means the same mail.
func (f *Folder) Generation() uint32 { return f.service.db.Folders.Generation() }

// NextSeq is above the Seq of every entry, and no later mail has a lower one.
func (f *Folder) NextSeq() int64 { return f.head + 1 }

// Index returns the index of the entry with this Seq, or else of the first later one.
func (f *Folder) Index(seq int64) (index int, found bool) {
	return slices.BinarySearch(f.Entries.seqs, seq)
}

func findEntry(entries []Entry, seq int64) (index int, found bool) {
	return slices.BinarySearchFunc(entries, seq, func(e Entry, seq int64) int { return cmp.Compare(e.Seq, seq) })
}

// ID returns the message ID of the mail at an index.
func (f *Folder) ID(index int) string { return f.service.db.MessageID(f.Entries.At(index).Seq) }

func (f *Folder) seqs(indexes []int) []int64 {
	seqs := make([]int64, len(indexes))
	for i, index := range indexes {
		seqs[i] = f.Entries.At(index).Seq
	}
	return seqs
}

func (f *Folder) allIndexes() []int {
	indexes := make([]int, f.Entries.Len())
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// Summaries yields the mail at these indexes, which are in order, except any that has been deleted.
func (f *Folder) Summaries(indexes []int) iter.Seq2[*message.Summary, error] {
	return f.service.db.Messages.Each(f.seqs(indexes))
}

// Summary returns the mail at an index. found is false for one that has been deleted.
func (f *Folder) Summary(index int) (m *message.Summary, found bool, err error) {
	m, err = f.service.db.Messages.Get(f.Entries.At(index).Seq)
	return m, err == nil, store.IgnoreNotFound(err)
}

// Sizes returns the CRLFSize of each entry.
func (f *Folder) Sizes() ([]int64, error) {
	return f.service.db.Folders.CRLFSizes(f.seqs(f.allIndexes()))
}

// Reserve waits until there is memory for a mail's Content, and keeps it until ctx ends.
func (f *Folder) Reserve(ctx context.Context, m *message.Summary) error {
	return f.service.loader.Reserve(ctx, m)
}

// Content returns a mail with every line ending in CRLF. found is false for one that has been deleted.
// The caller must not change the bytes.
func (f *Folder) Content(m *message.Summary) (content []byte, found bool, err error) {
	raw, err := f.service.db.Contents.Raw(m)
	if err != nil {
		return nil, false, store.IgnoreNotFound(err)
	}
	if m.BareLFs > 0 {
		raw = message.WithCRLF(raw)
	}
	return raw, true, nil
}

// Narrow keeps those of the indexes, which are in order, whose mail meets a term.
func (f *Folder) Narrow(ctx context.Context, indexes []int, term match.Term) (kept []int, err error) {
	if len(indexes) == 0 {
		return nil, nil
	}
	seqs := f.seqs(indexes)
	q := search.Query{
		Span: store.Span{After: seqs[0] - 1, UpTo: seqs[len(seqs)-1]},
		Term: match.And(f.term, term),
	}
	err = f.service.searcher.Each(ctx, q, func(m *content.Mail) error {
		if i, ok := slices.BinarySearch(seqs, m.Seq); ok {
			kept = append(kept, indexes[i])
		}
		return nil
	})
	return kept, err
}

// Change stores what change makes of the entries at these indexes, and tells the account's other clients.
func (f *Folder) Change(ctx context.Context, indexes []int, change func(Entry) Entry) error {
	for batch := range slices.Chunk(indexes, event.MaxIDs) {
		if err := ctx.Err(); err != nil {
			return err
		}
		ids, err := f.service.db.Folders.Change(f.stored, f.seqs(batch), change)
		f.service.flags.AnnounceMail(event.Read, ids)
		if err != nil {
			return err
		}
		// If another client changed one meanwhile, the next Refresh finds the difference.
		for _, index := range batch {
			f.set(index, change(f.Entries.At(index)))
		}
	}
	return nil
}

func (f *Folder) set(index int, entry Entry) {
	f.Entries.set(index, entry)
	if entry.Removed {
		f.hasRemoved = true
	}
}
