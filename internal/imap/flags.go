package imap

import (
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/catcher-mail/catcher/internal/folder"
)

func systemFlags() []imap.Flag {
	return []imap.Flag{imap.FlagSeen, imap.FlagAnswered, imap.FlagFlagged, imap.FlagDeleted, imap.FlagDraft}
}

func flagsOf(entry folder.Entry) (flags []imap.Flag) {
	for flag := range strings.FieldsSeq(entry.Flags) {
		flags = append(flags, imap.Flag(flag))
	}
	return flags
}

func hasFlag(entry folder.Entry, want imap.Flag) bool {
	for flag := range strings.FieldsSeq(entry.Flags) {
		if strings.EqualFold(flag, string(want)) {
			return true
		}
	}
	return false
}

// flagChange returns the function that applies a STORE to one entry.
func flagChange(op imap.StoreFlagsOp, flags ...imap.Flag) func(folder.Entry) folder.Entry {
	return func(entry folder.Entry) folder.Entry {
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

func readOnlyError() error {
	return no(imap.ResponseCodeCannot, "The mailbox was opened with EXAMINE; use SELECT to change it")
}

func (s *session) Store(w *imapserver.FetchWriter, set imap.NumSet, store *imap.StoreFlags, _ *imap.StoreOptions) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	selected := s.selected
	if selected.readOnly {
		return readOnlyError()
	}
	for _, flag := range store.Flags {
		if strings.HasPrefix(string(flag), `\`) && !slices.Contains(systemFlags(), flag) {
			return no(imap.ResponseCodeCannot,
				`The flags with a backslash are \Seen, \Answered, \Flagged, \Deleted and \Draft`)
		}
	}
	indexes := selected.indexes(set)
	if err := selected.Change(s.ctx, indexes, flagChange(store.Op, store.Flags...)); err != nil {
		return s.clientError(err)
	}
	if store.Silent {
		return nil
	}
	_, byUID := set.(imap.UIDSet)
	return selected.writeFlags(w, indexes, &imap.FetchOptions{UID: byUID, Flags: true})
}

// Expunge writes no replies; the Poll that follows it does.
func (s *session) Expunge(_ *imapserver.ExpungeWriter, uids *imap.UIDSet) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	selected := s.selected
	if selected.readOnly {
		return readOnlyError()
	}
	if err := s.refresh(); err != nil {
		return err
	}
	if uids == nil {
		uids = &imap.UIDSet{{Start: 1}} // 1:*
	}
	indexes := slices.DeleteFunc(selected.indexes(*uids), func(index int) bool {
		return !hasFlag(selected.Entries.At(index), imap.FlagDeleted)
	})
	err := selected.Change(s.ctx, indexes, func(entry folder.Entry) folder.Entry {
		entry.Removed = entry.Removed || hasFlag(entry, imap.FlagDeleted)
		return entry
	})
	return s.clientError(err)
}
