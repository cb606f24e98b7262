package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"io"

	"github.com/catcher-mail/catcher/internal/message"
)

// parseBudget bounds the bytes of large mail that are open at once.
const parseBudget = 64 << 20

// Raw gives a mail's bytes as they were received. They may be shared, so the caller must not change them.
func (s *Store) Raw(m *message.Summary) ([]byte, error) {
	raw := bytes.NewBuffer(make([]byte, 0, m.Size))
	err := s.WriteRaw(raw, m)
	return raw.Bytes(), err
}

// WriteRaw streams a mail's bytes. It holds no connection while it writes, so a slow reader holds up nobody.
func (s *Store) WriteRaw(w io.Writer, m *message.Summary) error {
	for n := int64(0); n == 0 || n*chunkSize < m.Size; n++ {
		chunk, err := s.chunk(m.Seq, n)
		if err != nil {
			return err
		}
		if _, err := w.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) chunk(seq, n int64) ([]byte, error) {
	var chunk ownedBytes
	err := queryRow(s.readers, `SELECT bytes FROM contents WHERE id = ?`, []any{seq*chunksPerMail + n}, &chunk)
	return chunk, err
}

// ownedBytes keeps the copy that the driver makes of a blob, which scanning into []byte would copy again.
type ownedBytes []byte

var _ sql.Scanner = (*ownedBytes)(nil)

func (b *ownedBytes) Scan(value any) error {
	*b, _ = value.([]byte) // an empty blob comes as nil
	return nil
}

// Session tells how a mail reached us.
func (s *Store) Session(m *message.Summary) (message.Session, error) {
	var text []byte
	var stored storedSession
	err := queryRow(s.readers, `SELECT session FROM contents WHERE id = ?`, []any{m.Seq * chunksPerMail}, &text)
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	stored.Session.Warnings = stored.Warnings
	return stored.Session, err
}

// ReadHead implements match.Source.
func (s *Store) ReadHead(m *message.Summary) (message.Head, error) {
	if m.Size > chunkSize {
		if start, err := s.chunk(m.Seq, 0); err != nil || endsHeader(start) {
			return message.ReadHead(start), err
		}
	}
	raw, err := s.Raw(m)
	return message.ReadHead(raw), err
}

// Parse implements match.Source.
func (s *Store) Parse(m *message.Summary) (*message.Parsed, error) {
	if weight := min(m.Size, parseBudget); weight > chunksInMemory*chunkSize {
		return s.parseInTurn(m, weight)
	}
	raw, err := s.Raw(m)
	if err != nil {
		return nil, err
	}
	return message.Parse(raw), nil
}

// IndexedText implements match.Source.
func (s *Store) IndexedText(m *message.Summary) (text string, err error) {
	err = queryRow(s.readers, `SELECT text FROM texts WHERE seq = ?`, []any{m.Seq}, &text)
	return text, err
}
