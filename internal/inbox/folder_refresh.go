package inbox

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/store"
)

func (f *Folder) topic() string { return "folder:" + f.stored.Name }

// Refresh adds new mail, marks what has gone as Removed, and gives the Seqs whose flags others have changed.
// Where nothing has happened it reads nothing.
func (f *Folder) Refresh() (flagged []int64, err error) {
	events, seenChanges := f.in.changes.since(f.seenChanges)
	flagEvents, seenFlagChanges := f.in.flagChanges.since(f.seenFlagChanges)
	events = slices.DeleteFunc(events, func(e Event) bool { return e.Type != EventDeleted && e.Type != EventResync })
	if flagged, err = f.reread(append(events, flagEvents...)); err != nil {
		return nil, err
	}
	f.seenChanges, f.seenFlagChanges = seenChanges, seenFlagChanges
	if head := f.in.store.Head(); head > f.head {
		arrived, err := f.in.store.Entries(f.stored, store.Span{After: f.head, UpTo: head})
		if err != nil {
			return flagged, err
		}
		f.Entries, f.head = append(f.Entries, arrived...), head
	}
	return flagged, nil
}

// reread brings up to date the entries that the events concern.
func (f *Folder) reread(events []Event) (flagged []int64, err error) {
	var places []int
	var current []Entry
	if slices.ContainsFunc(events, func(e Event) bool { return e.Type == EventResync }) {
		for place := range f.Entries {
			places = append(places, place)
		}
		current, err = f.in.store.Entries(f.stored, store.Span{UpTo: f.head})
	} else if places = f.named(events); len(places) > 0 {
		current, err = f.in.store.EntriesAt(f.stored, f.seqs(places))
	}
	if err != nil {
		return nil, err
	}
	for _, place := range places {
		entry := f.Entries[place]
		if i, ok := store.FindEntry(current, entry.Seq); !ok {
			entry.Removed = true
		} else if current[i].Flags != entry.Flags {
			entry.Flags, flagged = current[i].Flags, append(flagged, entry.Seq)
		}
		f.set(place, entry)
	}
	return flagged, nil
}

func (f *Folder) named(events []Event) (places []int) {
	for _, event := range events {
		for _, seq := range f.in.seqs(event.IDs) {
			if place, ok := f.Place(seq); ok {
				places = append(places, place)
			}
		}
	}
	return places
}

// Compact drops the Removed entries, and gives the places that they had, in order.
func (f *Folder) Compact() (dropped []int) {
	if !f.removed {
		return nil
	}
	for place, entry := range f.Entries {
		if entry.Removed {
			dropped = append(dropped, place)
		}
	}
	f.Entries, f.removed = slices.DeleteFunc(f.Entries, func(e Entry) bool { return e.Removed }), false
	return dropped
}

// Watch calls look at once, and again whenever the folder may have changed, until ctx ends or look fails.
// It is woken as a Feed is, and by the account's flags too.
func (f *Folder) Watch(ctx context.Context, look func() error) error {
	waiter := f.in.signals.listen(cmp.Or(f.stored.Key, topicMail), topicChanges, f.topic())
	defer waiter.close()
	for {
		if err := look(); err != nil {
			return err
		}
		if waiter.wait(ctx, time.Time{}) != nil {
			return nil
		}
	}
}
