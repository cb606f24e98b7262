package store

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/catcher-mail/catcher/internal/message"
)

// A mail's bytes are stored in chunks, so that no mail has to be in memory whole.
const (
	chunkSize     = 128 << 10 // at least message.HeadBytes, which Start relies on
	chunksPerMail = 1 << 16
)

func chunkID(seq, n int64) int64 { return seq*chunksPerMail + n }

// Contents are the stored mails' raw bytes and sessions.
type Contents struct{ store *Store }

// sessionColumn is the JSON in contents.session. It adds the fields that a Session's own JSON leaves out.
type sessionColumn struct {
	message.Session
	Warnings     []string        `json:"warnings,omitempty"`
	ProviderData json.RawMessage `json:"providerData,omitempty"`
}

func (t *tx) addContent(seq int64, sessionJSON string, content *Spool) error {
	return content.eachChunk(func(n int64, chunk []byte) error {
		var session any // only the first chunk has it
		if n == 0 {
			session = sessionJSON
		}
		return t.exec(`INSERT INTO contents VALUES (?, ?, ifnull(?, x''))`, chunkID(seq, n), session, chunk)
	})
}

func (t *tx) deleteContent(seq int64) error {
	return t.exec(`DELETE FROM contents WHERE id >= ? AND id < ?`, chunkID(seq, 0), chunkID(seq+1, 0))
}

// Raw returns a mail's bytes as they were received. The caller must not change them.
func (c Contents) Raw(m *message.Summary) ([]byte, error) {
	if raw := c.store.cache.mail.raw(m.Seq); raw != nil {
		return raw, nil
	}
	if m.Size <= chunkSize {
		return c.chunk(m.Seq, 0)
	}
	raw := bytes.NewBuffer(make([]byte, 0, m.Size))
	if err := c.WriteRaw(raw, m); err != nil {
		return nil, err
	}
	return raw.Bytes(), nil
}

// WriteRaw streams a mail's bytes. It holds no connection while it writes, so a slow reader holds up nobody.
func (c Contents) WriteRaw(w io.Writer, m *message.Summary) error {
	for n := int64(0); n == 0 || n*chunkSize < m.Size; n++ {
		chunk, err := c.chunk(m.Seq, n)
		if err != nil {
			return err
		}
		if _, err := w.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}

// Start returns enough of a mail to hold its header.
func (c Contents) Start(m *message.Summary) ([]byte, error) {
	start, err := c.chunk(m.Seq, 0)
	if err != nil || m.Size <= chunkSize || hasBlankLine(start) {
		return start, err
	}
	return c.Raw(&message.Summary{Seq: m.Seq, Size: min(m.Size, message.MaxHeadBytes)})
}

func hasBlankLine(start []byte) bool {
	return bytes.Contains(start, []byte("\n\r\n")) || bytes.Contains(start, []byte("\n\n"))
}

func (c Contents) chunk(seq, n int64) ([]byte, error) {
	var chunk ownedBytes
	err := queryRow(c.store.readers, `SELECT bytes FROM contents WHERE id = ?`, []any{chunkID(seq, n)}, &chunk)
	return chunk, err
}

// ownedBytes keeps the copy that the driver makes of a blob, which scanning into []byte would copy again.
type ownedBytes []byte

func (b *ownedBytes) Scan(value any) error {
	*b, _ = value.([]byte) // an empty blob comes as nil
	return nil
}

// Session returns how a mail reached us.
func (c Contents) Session(m *message.Summary) (message.Session, error) {
	var text []byte
	err := queryRow(c.store.readers, `SELECT session FROM contents WHERE id = ?`, []any{chunkID(m.Seq, 0)}, &text)
	if err != nil {
		return message.Session{}, err
	}
	var stored sessionColumn
	err = json.Unmarshal(text, &stored)
	stored.Session.Warnings = stored.Warnings
	stored.Session.ProviderData = stored.ProviderData
	stored.FillProtocol()
	return stored.Session, err
}
