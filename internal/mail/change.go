package mail

import (
	"context"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// Delete removes mail and returns how much there was. by names the route, for a test that then misses its mail.
func (s *Service) Delete(ids []string, by string) (int, error) {
	deleted, err := s.db.Messages.Delete(s.db.MessageSeqs(ids), by)
	s.AnnounceDeleted(deleted)
	return len(deleted), err
}

// DeleteMatching removes all of a filter's mail, and returns how much there was.
func (s *Service) DeleteMatching(ctx context.Context, f match.Filter, by string) (int, error) {
	if stored, _ := s.Counts(); f.IsEmpty() && stored > event.MaxIDs { // no event could name them all
		return s.deleteAll(by)
	}
	ids, err := s.IDs(ctx, f)
	if err != nil {
		return 0, err
	}
	return s.Delete(ids, by)
}

// DeleteAll removes all mail, and tells feeds so in one event.
func (s *Service) DeleteAll(ctx context.Context, by string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	_, err := s.deleteAll(by)
	return err
}

func (s *Service) deleteAll(by string) (int, error) {
	deleted, err := s.db.Messages.DeleteAll(by)
	s.deleted.Add(deleted)
	s.events.Announce(event.Event{Type: event.Resync, Emptied: err == nil})
	return int(deleted), err
}

// AnnounceDeleted counts mail that the store has deleted, and tells feeds.
func (s *Service) AnnounceDeleted(ids []string) {
	s.deleted.Add(int64(len(ids)))
	s.events.AnnounceMail(event.Deleted, ids)
}

// SetRead marks mail as read or unread.
func (s *Service) SetRead(ids []string, read bool) error {
	changed, err := s.db.Messages.SetRead(s.db.MessageSeqs(ids), read)
	s.events.AnnounceMail(event.Read, changed)
	return err
}

// Retag replaces each mail's tags by what change makes of them.
func (s *Service) Retag(ids []string, change func(tags []string) []string) error {
	changed, err := s.db.Messages.Retag(s.db.MessageSeqs(ids), func(tags []string) (clean []string) {
		for _, tag := range change(tags) {
			clean = message.AppendName(clean, match.CleanTag(tag))
		}
		return clean
	})
	s.events.AnnounceMail(event.Tagged, changed)
	return err
}

// Tag is a tag in use, and how many mails have it.
type Tag = store.Tag

// Tags returns the first tags in alphabetical order. A limit of -1 is all.
func (s *Service) Tags(limit int) ([]Tag, error) { return s.db.Messages.Tags(limit, true) }

// TagNames is Tags without the counts, which cost more as mail comes.
func (s *Service) TagNames(limit int) (names []string, err error) {
	tags, err := s.db.Messages.Tags(limit, false)
	for _, tag := range tags {
		names = append(names, tag.Name)
	}
	return names, err
}
