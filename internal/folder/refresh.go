package folder

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/wake"
)

// Refresh adds new mail, marks what has gone as Removed, and returns the Seqs whose flags others have changed.
// Where nothing has happened it reads nothing.
func (f *Folder) Refresh() (flagged []int64, err error) {
	events, seenEvents := f.service.events.Since(f.seenEvents)
	events = slices.DeleteFunc(events, func(e event.Event) bool { return e.Type != event.Deleted && e.Type != event.Resync })
	flagEvents, seenFlagEvents := f.service.flags.Since(f.seenFlagEvents)
	if flagged, err = f.reread(append(events, flagEvents...)); err != nil {
		return nil, err
	}
	f.seenEvents = seenEvents
	f.seenFlagEvents = seenFlagEvents

	head := f.service.db.Head()
	if head == f.head {
		return flagged, nil
	}
	arrived, err := f.service.db.Folders.Entries(f.stored, store.Span{After: f.head, UpTo: head})
	if err != nil {
		return flagged, err
	}
	f.Entries.append(arrived)
	f.head = head
	return flagged, nil
}

// reread brings up to date the entries that the events concern.
func (f *Folder) reread(events []event.Event) (flagged []int64, err error) {
	indexes, current, err := f.readAffected(events)
	if err != nil {
		return nil, err
	}
	for _, index := range indexes {
		entry := f.Entries.At(index)
		i, stillThere := findEntry(current, entry.Seq)
		if !stillThere {
			entry.Removed = true
		} else if current[i].Flags != entry.Flags {
			entry.Flags = current[i].Flags
			flagged = append(flagged, entry.Seq)
		}
		f.set(index, entry)
	}
	return flagged, nil
}

// readAffected returns the indexes that the events concern, and the stored state of those that are still there.
func (f *Folder) readAffected(events []event.Event) (indexes []int, current []Entry, err error) {
	db := f.service.db
	for _, e := range events {
		if e.Type == event.Resync {
			current, err = db.Folders.Entries(f.stored, store.Span{UpTo: f.head})
			return f.allIndexes(), current, err
		}
		for _, seq := range db.MessageSeqs(e.IDs) {
			if index, ok := f.Index(seq); ok {
				indexes = append(indexes, index)
			}
		}
	}
	if len(indexes) == 0 {
		return nil, nil, nil
	}
	current, err = db.Folders.EntriesAt(f.stored, f.seqs(indexes))
	return indexes, current, err
}

// Compact drops the Removed entries, and returns the indexes that they had, in order.
func (f *Folder) Compact() (dropped []int) {
	if !f.hasRemoved {
		return nil
	}
	f.hasRemoved = false
	return f.Entries.dropRemoved()
}

// Watch calls look at once, and again whenever the folder may have changed, until ctx ends or look fails.
func (f *Folder) Watch(ctx context.Context, look func() error) error {
	waiter := f.service.hub.Listen(cmp.Or(f.stored.PostingKey, wake.TopicMail), wake.TopicEvents, topicFlags)
	defer waiter.Close()
	err := waiter.Loop(ctx, func() (wake.Next, error) { return wake.Wait(), look() })
	if errors.Is(err, ctx.Err()) {
		return nil
	}
	return err
}
