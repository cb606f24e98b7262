package inbox

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// Account is whom an IMAP or POP3 client has logged in as. Each has its own flags and removals.
type Account struct {
	name    string
	address string // empty for all mail
}

// Login checks a user's password, and says what the user may read.
type Login func(user, password string) (account Account, ok bool)

// AccountOf sees the mail for a name that is an address, and all mail for any other name.
func AccountOf(name string) Account {
	if !strings.Contains(name, "@") {
		return AccountOfAll(name)
	}
	address := match.Canonical(strings.TrimSpace(name))
	return Account{name: "to:" + address, address: address}
}

// AccountOfAll sees all mail, whatever its name.
func AccountOfAll(name string) Account {
	return Account{name: "all:" + match.Canonical(strings.TrimSpace(name))}
}

// Entry is a mail in a Folder. One that is Removed has gone, but keeps its place until Compact.
type Entry = store.Entry

// Folder is one client's view of an account's mail. Mail keeps its place in it until the client can be told otherwise.
// One goroutine uses it at a time, and it need not be closed.
type Folder struct {
	Entries []Entry // oldest first

	in      *Inbox
	stored  store.Folder
	terms   []match.Term
	head    int64 // Entries has all mail up to here
	removed bool  // some entry is Removed

	seenChanges, seenFlagChanges int
}

// OpenFolder reads which mail an account has, and its flags.
func (in *Inbox) OpenFolder(account Account) (*Folder, error) {
	f := &Folder{in: in, stored: store.Folder{Name: account.name}}
	if account.address != "" {
		f.stored.Key, f.terms = match.RecipientKey(account.address), []match.Term{match.To(account.address)}
	}
	_, err := f.Refresh()
	return f, err
}

// Generation stays the same for as long as a Seq means the same mail.
func (f *Folder) Generation() uint32 { return f.in.store.Generation() }

// NextSeq is above the Seq of every entry, and no later mail has a lower one.
func (f *Folder) NextSeq() int64 { return f.head + 1 }

// Place gives the index of the entry with this Seq, or else of the first later one.
func (f *Folder) Place(seq int64) (place int, found bool) { return store.FindEntry(f.Entries, seq) }

// ID gives the message ID of the mail at a place.
func (f *Folder) ID(place int) string { return f.in.store.MessageID(f.Entries[place].Seq) }

func (f *Folder) seqs(places []int) []int64 {
	seqs := make([]int64, len(places))
	for i, place := range places {
		seqs[i] = f.Entries[place].Seq
	}
	return seqs
}

// Summaries gives the mail at these places, oldest first, but for any that has been deleted.
func (f *Folder) Summaries(places []int) ([]*message.Summary, error) {
	return f.in.store.Summaries(f.seqs(places))
}

// Sizes gives the CRLFSize of each entry.
func (f *Folder) Sizes() ([]int64, error) {
	seqs := make([]int64, len(f.Entries))
	for i, entry := range f.Entries {
		seqs[i] = entry.Seq
	}
	return f.in.store.CRLFSizes(seqs)
}

// Content gives a mail with every line ending in CRLF, or else found is false. The caller must not change it.
func (f *Folder) Content(m *message.Summary) (content []byte, found bool, err error) {
	raw, err := f.in.store.Raw(m)
	if err == nil && m.BareLFs > 0 {
		raw = message.WithCRLF(raw)
	}
	return raw, !errors.Is(err, store.ErrNotFound), ignoreNotFound(err)
}

// Narrow keeps those of the places, which are in order, whose mail meets a term.
func (f *Folder) Narrow(ctx context.Context, places []int, term match.Term) (kept []int, err error) {
	if len(places) == 0 {
		return nil, nil
	}
	seqs := f.seqs(places)
	span := store.Span{After: seqs[0] - 1, UpTo: seqs[len(seqs)-1]}
	err = f.in.each(ctx, store.Query{Span: span, Term: match.And(append(slices.Clip(f.terms), term)...)}, func(m *match.Mail) error {
		if i, ok := slices.BinarySearch(seqs, m.Seq); ok {
			kept = append(kept, places[i])
		}
		return nil
	})
	return kept, err
}

// Change stores what change makes of the state of the mail at these places, and tells the account's other clients.
func (f *Folder) Change(ctx context.Context, places []int, change func(Entry) Entry) error {
	for batch := range slices.Chunk(places, maxEventIDs) {
		if err := ctx.Err(); err != nil {
			return err
		}
		ids, err := f.in.store.ChangeEntries(f.stored, f.seqs(batch), change)
		if len(ids) > 0 {
			f.in.flagChanges.add(Event{IDs: ids})
			f.in.signals.wake(f.topic())
		}
		if err != nil {
			return err
		}
		// If another client changed one meanwhile, the next Refresh finds the difference.
		for _, place := range batch {
			f.set(place, change(f.Entries[place]))
		}
	}
	return nil
}

func (f *Folder) set(place int, entry Entry) {
	f.Entries[place], f.removed = entry, f.removed || entry.Removed
}
