package imap

import (
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/catcher-mail/catcher/internal/inbox"
)

func systemFlags() []imap.Flag {
	return []imap.Flag{imap.FlagSeen, imap.FlagAnswered, imap.FlagFlagged, imap.FlagDeleted, imap.FlagDraft}
}

func flagsOf(entry inbox.Entry) (flags []imap.Flag) {
	for flag := range strings.FieldsSeq(entry.Flags) {
		flags = append(flags, imap.Flag(flag))
	}
	return flags
}

func has(entry inbox.Entry, want imap.Flag) bool {
	for flag := range strings.FieldsSeq(entry.Flags) {
		if strings.EqualFold(flag, string(want)) {
			return true
		}
	}
	return false
}

// storing gives the change that a STORE makes.
func storing(op imap.StoreFlagsOp, flags ...imap.Flag) func(inbox.Entry) inbox.Entry {
	return func(entry inbox.Entry) inbox.Entry {
		kept := strings.Fields(entry.Flags)
		if op == imap.StoreFlagsSet {
			kept = nil
		}
		for _, flag := range flags {
			kept = slices.DeleteFunc(kept, func(old string) bool { return strings.EqualFold(old, string(flag)) })
			if op != imap.StoreFlagsDel {
				kept = append(kept, string(flag))
			}
		}
		slices.Sort(kept)
		entry.Flags = strings.Join(kept, " ")
		return entry
	}
}

func readOnly() error {
	return no(imap.ResponseCodeCannot, "The mailbox was opened with EXAMINE; use SELECT to change it")
}

func (s *session) Store(w *imapserver.FetchWriter, set imap.NumSet, store *imap.StoreFlags, _ *imap.StoreOptions) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	box := s.selected
	if box.readOnly {
		return readOnly()
	}
	for _, flag := range store.Flags {
		if strings.HasPrefix(string(flag), `\`) && !slices.Contains(systemFlags(), flag) {
			return no(imap.ResponseCodeCannot, `The flags with a backslash are \Seen, \Answered, \Flagged, \Deleted and \Draft`)
		}
	}
	places := box.places(set)
	if err := box.Change(s.ctx, places, storing(store.Op, store.Flags...)); err != nil || store.Silent {
		return s.failed(err)
	}
	_, byUID := set.(imap.UIDSet)
	return box.writeFlags(w, places, &imap.FetchOptions{UID: byUID, Flags: true})
}

// Expunge leaves the replies to the Poll that follows it.
func (s *session) Expunge(_ *imapserver.ExpungeWriter, uids *imap.UIDSet) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	box := s.selected
	if box.readOnly {
		return readOnly()
	}
	if err := s.refresh(); err != nil {
		return err
	}
	if uids == nil {
		uids = &imap.UIDSet{{Start: 1}}
	}
	places := slices.DeleteFunc(box.places(*uids), func(place int) bool { return !has(box.Entries[place], imap.FlagDeleted) })
	return s.failed(box.Change(s.ctx, places, func(entry inbox.Entry) inbox.Entry {
		entry.Removed = entry.Removed || has(entry, imap.FlagDeleted)
		return entry
	}))
}
