package imap

import (
	"context"
	"slices"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
)

// Poll runs at the end of each command.
func (s *session) Poll(w *imapserver.UpdateWriter, allowExpunge bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.selected == nil {
		return nil
	}
	return s.writeUpdates(w, allowExpunge)
}

func (s *session) Idle(w *imapserver.UpdateWriter, stop <-chan struct{}) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.selected == nil {
		return nil
	}
	s.selected.last = nil
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	go func() {
		<-stop // the library closes it however IDLE ends
		cancel()
	}()
	return s.selected.Watch(ctx, func() error { return s.writeUpdates(w, true) })
}

// refresh loads changes from the store. The next writeUpdates sends them to the client.
func (s *session) refresh() error {
	flagged, err := s.selected.Refresh()
	s.selected.flagged = append(s.selected.flagged, flagged...)
	return s.clientError(err)
}

// writeUpdates sends the client what has changed. RFC 3501 section 7.4.1 forbids an EXPUNGE during some commands.
func (s *session) writeUpdates(w *imapserver.UpdateWriter, allowExpunge bool) error {
	if err := s.refresh(); err != nil {
		return err
	}
	selected := s.selected
	if selected.Entries.Len() > selected.exists {
		if err := w.WriteNumMessages(uint32(selected.Entries.Len())); err != nil {
			return err
		}
	}
	if allowExpunge {
		// From the last to the first, because each EXPUNGE renumbers the mail after it.
		for _, index := range slices.Backward(selected.Compact()) {
			if err := w.WriteExpunge(uint32(index + 1)); err != nil {
				return err
			}
		}
	}
	flagged := selected.flagged
	selected.flagged = nil
	selected.exists = selected.Entries.Len()
	for _, seq := range flagged {
		index, ok := selected.Index(seq)
		if !ok {
			continue
		}
		flags := flagsOf(selected.Entries.At(index))
		if err := w.WriteMessageFlags(uint32(index+1), imap.UID(seq), flags); err != nil {
			return err
		}
	}
	return nil
}
