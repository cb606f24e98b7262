package store

import (
	"database/sql"
	"errors"
	"fmt"
	"math"

	"github.com/segmentio/encoding/json" // encoding/json takes a third of a list's time

	"github.com/catcher-mail/catcher/internal/message"
)

const (
	summaryColumns = `SELECT m.seq, m.received_at, m.size, m.bare_lfs, m.read, m.subject, m.message_id,
		m.envelope, m.addresses, m.runs, m.tags, m.leases, ` + claimsOfMail + `,
		ifnull(t.attachments, 0), ifnull(t.inline, 0), ifnull(t.snippet, ''), ifnull(t.code, ''), ifnull(t.link, '') `
	// The test first is faster for the many mails that have no claim.
	claimsOfMail = `iif(EXISTS (SELECT 1 FROM claims WHERE seq = m.seq),
		(SELECT json_group_array(json_object('recipient', recipient, 'receipt', receipt)) FROM claims WHERE seq = m.seq),
		'[]')`
	joinPreview  = ` LEFT JOIN texts t ON t.seq = m.seq `
	fromMessages = `FROM messages m` + joinPreview
)

// envelopeColumn is the JSON in messages.envelope.
type envelopeColumn struct {
	User string   `json:"user,omitempty"`
	From string   `json:"from"`
	To   []string `json:"to"`
}

// addressesColumn is the JSON in messages.addresses.
type addressesColumn struct {
	From    []message.Address `json:"from,omitempty"` // at most one
	To      []message.Address `json:"to,omitempty"`
	Cc      []message.Address `json:"cc,omitempty"`
	Bcc     []message.Address `json:"bcc,omitempty"`
	ReplyTo []message.Address `json:"reply-to,omitempty"`
}

func addressesOf(m *message.Summary) addressesColumn {
	addresses := addressesColumn{To: m.To, Cc: m.Cc, Bcc: m.Bcc, ReplyTo: m.ReplyTo}
	if m.From != nil {
		addresses.From = []message.Address{*m.From}
	}
	return addresses
}

// querySummaries runs the part of a query from FROM on, which names messages as m and has joinPreview.
func (s *Store) querySummaries(db querier, from string, args ...any) ([]*message.Summary, error) {
	return s.querySummariesUpTo(math.MaxInt, db, from, args...)
}

// querySummariesUpTo stops at the summary with which they take maxBytes of memory.
func (s *Store) querySummariesUpTo(maxBytes int, db querier, from string, args ...any) ([]*message.Summary, error) {
	// Read before the query: a preview past this seq is missing, or is from an older version of the index.
	indexed := s.state.Load().indexed
	read := func(rows *sql.Rows) (*message.Summary, error) { return s.readSummary(rows, indexed) }
	size := 0
	isLast := func(m *message.Summary) bool {
		size += m.MemorySize()
		return size >= maxBytes
	}
	return queryUntil(db, read, isLast, summaryColumns+from, args...)
}

func (s *Store) readSummary(rows *sql.Rows, indexed int64) (*message.Summary, error) {
	var row summaryRow
	preview := &message.Preview{}
	err := rows.Scan(&row.seq, &row.receivedAt, &row.size, &row.bareLFs, &row.read, &row.subject, &row.messageID,
		&row.envelope, &row.addresses, &row.runs, &row.tags, &row.leases, &row.claims,
		&preview.Attachments, &preview.Inline, &preview.Snippet, &preview.Code, &preview.Link)
	if err != nil {
		return nil, err
	}
	m, err := s.decodeSummary(&row)
	if err == nil && m.Seq <= indexed {
		m.Preview = preview
	}
	return m, err
}

// summaryRow is a mail's summary as it is stored, without its preview.
type summaryRow struct {
	seq, receivedAt, size, bareLFs int64
	read                           bool
	subject, messageID             string
	summaryJSON
}

func (s *Store) decodeSummary(row *summaryRow) (*message.Summary, error) {
	m := &message.Summary{
		Seq:        row.seq,
		ID:         s.MessageID(row.seq),
		Cursor:     s.Cursor(row.seq),
		ReceivedAt: fromMillis(row.receivedAt),
		Size:       row.size,
		BareLFs:    row.bareLFs,
		Read:       row.read,
		Subject:    row.subject,
		MessageID:  row.messageID,
	}
	return m, row.decodeInto(m)
}

func (s *Store) decodeSummaries(rows []*summaryRow) (mails []*message.Summary, err error) {
	for _, row := range rows {
		m, err := s.decodeSummary(row)
		if err != nil {
			return nil, err
		}
		mails = append(mails, m)
	}
	return mails, nil
}

// summaryJSON is the JSON columns of one row.
type summaryJSON struct{ envelope, addresses, runs, tags, leases, claims sql.RawBytes }

func (j *summaryJSON) decodeInto(m *message.Summary) error {
	var envelope envelopeColumn
	var addresses addressesColumn
	var claims []struct {
		Recipient string `json:"recipient"`
		Receipt   Serial `json:"receipt"`
	}
	err := errors.Join(
		json.Unmarshal(j.envelope, &envelope),
		json.Unmarshal(j.addresses, &addresses),
		decodeList(j.runs, &m.Runs),
		decodeList(j.tags, &m.Tags),
		decodeList(j.leases, &m.Leases),
		decodeList(j.claims, &claims),
	)
	if err != nil {
		return fmt.Errorf("decode message %s: %w", m.ID, err)
	}
	m.User = envelope.User
	m.Envelope = message.Envelope{From: envelope.From, To: envelope.To}
	if len(addresses.From) > 0 {
		m.From = &addresses.From[0]
	}
	m.To, m.Cc, m.Bcc, m.ReplyTo = addresses.To, addresses.Cc, addresses.Bcc, addresses.ReplyTo
	for _, claim := range claims {
		m.Claims = append(m.Claims, message.Claim{Recipient: claim.Recipient, ID: claim.Receipt.String()})
	}
	return nil
}
