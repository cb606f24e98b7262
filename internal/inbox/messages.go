package inbox

import (
	"context"
	"errors"
	"io"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/store"
)

// Summary gives what is known of a mail without opening it.
func (in *Inbox) Summary(id string) (*message.Summary, error) {
	summary, err := in.store.Summary(in.store.MessageSeq(id))
	return summary, unknownMessage(id, err)
}

// Message gives a mail, parsed.
func (in *Inbox) Message(id string) (*match.Mail, error) {
	summary, err := in.Summary(id)
	if err != nil {
		return nil, err
	}
	m := in.Open(summary)
	m.Parsed()
	return m, unknownMessage(id, m.Err())
}

// Open gives a listed mail that is read only as far as it is used. Check its Err afterwards.
func (in *Inbox) Open(summary *message.Summary) *match.Mail { return match.NewMail(summary, in.store) }

// Raw gives a mail's bytes as they were received. The caller must not change them.
func (in *Inbox) Raw(m *message.Summary) ([]byte, error) {
	raw, err := in.store.Raw(m)
	return raw, unknownMessage(m.ID, err)
}

// WriteRaw is Raw without holding the whole mail in memory.
func (in *Inbox) WriteRaw(w io.Writer, m *message.Summary) error {
	return unknownMessage(m.ID, in.store.WriteRaw(w, m))
}

// Session tells how a mail reached us.
func (in *Inbox) Session(m *message.Summary) (message.Session, error) {
	session, err := in.store.Session(m)
	return session, unknownMessage(m.ID, err)
}

func unknownMessage(id string, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return refusal.NotFound("unknown_message", "There is no message %.60q: it was deleted, or its ID is from another database.", id)
	}
	return err
}

// IDs gives the IDs of all of a filter's mail, oldest first.
func (in *Inbox) IDs(ctx context.Context, f match.Filter) (ids []string, err error) {
	w, err := in.use(f)
	if err != nil {
		return nil, err
	}
	err = in.each(ctx, store.Query{Span: w.span, Term: w.term()}, func(m *match.Mail) error {
		ids = append(ids, m.ID)
		return nil
	})
	return ids, err
}

func (in *Inbox) seqs(ids []string) []int64 {
	seqs := make([]int64, len(ids))
	for i, id := range ids {
		seqs[i] = in.store.MessageSeq(id)
	}
	return seqs
}

// Delete removes mail and says how much there was. by names the route, for a test that then misses its mail.
func (in *Inbox) Delete(ids []string, by string) (int, error) {
	deleted, err := in.store.Delete(in.seqs(ids), by)
	in.announceMail(EventDeleted, deleted)
	return len(deleted), err
}

// SetRead marks mail as read or unread.
func (in *Inbox) SetRead(ids []string, read bool) error {
	changed, err := in.store.SetRead(in.seqs(ids), read)
	in.announceMail(EventRead, changed)
	return err
}

// Retag replaces each mail's tags by what change makes of them.
func (in *Inbox) Retag(ids []string, change func(tags []string) []string) error {
	changed, err := in.store.Retag(in.seqs(ids), func(tags []string) (clean []string) {
		for _, tag := range change(tags) {
			clean = match.AppendName(clean, match.CleanTag(tag))
		}
		return clean
	})
	in.announceMail(EventTagged, changed)
	return err
}

// Tag is a tag in use, and how many mails have it.
type Tag = store.Tag

// Tags gives the first tags in alphabetical order.
func (in *Inbox) Tags(limit int) ([]Tag, error) { return in.store.Tags(limit) }
