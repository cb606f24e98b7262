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
	return s.report(w, allowExpunge)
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
	return s.selected.Watch(ctx, func() error { return s.report(w, true) })
}

// refresh catches up with the store. The client is told by the next report.
func (s *session) refresh() error {
	flagged, err := s.selected.Refresh()
	s.selected.flagged = append(s.selected.flagged, flagged...)
	return s.failed(err)
}

// report tells the client what has changed. RFC 3501 section 7.4.1 forbids an EXPUNGE during some commands.
func (s *session) report(w *imapserver.UpdateWriter, allowExpunge bool) error {
	if err := s.refresh(); err != nil {
		return err
	}
	box := s.selected
	if len(box.Entries) > box.exists {
		if err := w.WriteNumMessages(uint32(len(box.Entries))); err != nil {
			return err
		}
	}
	if allowExpunge {
		// From the last to the first, so that no number shifts before its turn.
		for _, place := range slices.Backward(box.Compact()) {
			if err := w.WriteExpunge(uint32(place + 1)); err != nil {
				return err
			}
		}
	}
	flagged := box.flagged
	box.exists, box.flagged = len(box.Entries), nil
	for _, seq := range flagged {
		if place, ok := box.Place(seq); ok {
			if err := w.WriteMessageFlags(uint32(place+1), imap.UID(seq), flagsOf(box.Entries[place])); err != nil {
				return err
			}
		}
	}
	return nil
}
