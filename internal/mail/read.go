package mail

import (
	"context"
	"errors"
	"io"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
)

// ErrNotFound is in the error for a mail that was deleted or never stored.
var ErrNotFound = store.ErrNotFound

func unknownMessage(id string, err error) error {
	if !errors.Is(err, ErrNotFound) {
		return err
	}
	return problem.NotFound("unknown_message",
		"There is no message %.60q: it was deleted, or its ID is from another database.", id).CausedBy(ErrNotFound)
}

// Summary returns what is known of a mail without reading its bytes.
func (s *Service) Summary(id string) (*message.Summary, error) {
	summary, err := s.db.Messages.Get(s.db.MessageSeq(id))
	return summary, unknownMessage(id, err)
}

// Open returns a mail with its header and body loaded. It keeps its share of the parse budget until the caller closes
// it, as content.Mail describes.
func (s *Service) Open(ctx context.Context, id string) (*content.Mail, error) {
	summary, err := s.Summary(id)
	if err != nil {
		return nil, err
	}
	m := s.loader.Mail(summary)
	if err := m.Load(ctx, match.PartBody); err != nil {
		return nil, unknownMessage(id, err)
	}
	return m, nil
}

// Read returns a mail with its header, body and preview loaded. It is for a caller that goes on to write to the
// network until ctx ends, and needs no closing: see content.Mail.CloseAfter. To read several mails, give each its own ctx.
func (s *Service) Read(ctx context.Context, id string) (*match.Mail, error) {
	summary, err := s.Summary(id)
	if err != nil {
		return nil, err
	}
	return s.Load(ctx, summary, match.PartBody, match.PartPreview)
}

// Load is Read for a listed mail, and only these parts of it.
func (s *Service) Load(ctx context.Context, summary *message.Summary, parts ...match.Part) (*match.Mail, error) {
	m := s.loader.Mail(summary)
	defer m.CloseAfter(ctx)
	if err := m.Load(ctx, parts...); err != nil {
		return nil, unknownMessage(summary.ID, err)
	}
	return &m.Mail, nil
}

// Reserve waits until there is memory for a mail's bytes, and keeps it until ctx ends. Call it before Raw, unless the
// mail's body is loaded.
func (s *Service) Reserve(ctx context.Context, m *message.Summary) error {
	return s.loader.Reserve(ctx, m)
}

// Raw returns a mail's bytes as they were received. The caller must not change them.
func (s *Service) Raw(m *message.Summary) ([]byte, error) {
	raw, err := s.db.Contents.Raw(m)
	return raw, unknownMessage(m.ID, err)
}

// WriteRaw is Raw without holding the whole mail in memory.
func (s *Service) WriteRaw(w io.Writer, m *message.Summary) error {
	return unknownMessage(m.ID, s.db.Contents.WriteRaw(w, m))
}

// Session returns how a mail reached us.
func (s *Service) Session(m *message.Summary) (message.Session, error) {
	session, err := s.db.Contents.Session(m)
	return session, unknownMessage(m.ID, err)
}
