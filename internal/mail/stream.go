package mail

import (
	"context"
	"errors"
	"iter"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// keptBytes is how much memory the summaries of a Listing, or of a feed's batch, take at once.
const keptBytes = 4 << 20

// Listing is a Page of any length.
type Listing struct {
	// Messages reads most of a long list only as it goes, and skips mail that has been deleted by then.
	Messages        iter.Seq2[*message.Summary, error]
	Length          int
	Cursor          string
	Matches, Unread int64
}

// Stream is List for a limit that the client chooses.
func (s *Service) Stream(ctx context.Context, f match.Filter, options ListOptions) (Listing, error) {
	options.keptBytes = keptBytes
	page, err := s.List(ctx, f, options)
	if err != nil {
		return Listing{}, err
	}
	return Listing{
		Messages: s.allOf(ctx, page, options),
		Length:   page.length(),
		Cursor:   page.Cursor,
		Matches:  page.Matches,
		Unread:   page.Unread,
	}, nil
}

func (s *Service) allOf(ctx context.Context, page Page, options ListOptions) iter.Seq2[*message.Summary, error] {
	return func(yield func(*message.Summary, error) bool) {
		for _, m := range page.Messages {
			if !yield(m, nil) {
				return
			}
		}
		for m, err := range s.db.Messages.Each(page.moreSeqs) {
			if err == nil && !options.SkipPreview {
				err = s.loadPreview(ctx, m)
			}
			if errors.Is(err, ErrNotFound) {
				continue
			}
			if !yield(m, err) {
				return
			}
		}
	}
}

func (s *Service) loadPreview(ctx context.Context, summary *message.Summary) error {
	m := s.loader.Mail(summary)
	defer m.Close()
	return m.Load(ctx, match.PartPreview)
}
