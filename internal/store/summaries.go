package store

import (
	"database/sql"
	"strconv"
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
)

// selectSummary reads from messages AS m, joined by withDigest.
const (
	selectSummary = `SELECT m.seq, m.received_at, m.size, m.bare_lfs, m.read, m.envelope, m.subject, m.message_id, m.addresses, m.runs, m.tags,
		ifnull((SELECT group_concat(receipt || ' ' || recipient, char(10)) FROM claims WHERE seq = m.seq), ''),
		ifnull(t.attachments, -1), ifnull(t.inline, 0), ifnull(t.snippet, ''), ifnull(t.code, ''), ifnull(t.link, '') `
	withDigest = ` LEFT JOIN texts t ON t.seq = m.seq `
)

func (s *Store) readSummary(rows *sql.Rows) (*message.Summary, error) {
	var row struct {
		message.Summary
		digest                                  message.Digest
		receivedAt, read, attachments, inline   int64
		envelope, addresses, runs, tags, claims string
	}
	m, digest := &row.Summary, &row.digest
	err := rows.Scan(&m.Seq, &row.receivedAt, &m.Size, &m.BareLFs, &row.read, &row.envelope, &m.Subject, &m.MessageID, &row.addresses,
		&row.runs, &row.tags, &row.claims, &row.attachments, &row.inline, &digest.Snippet, &digest.Code, &digest.Link)
	if err != nil {
		return nil, err
	}
	m.ID, m.Cursor, m.ReceivedAt, m.Read = s.MessageID(m.Seq), s.Cursor(m.Seq), moment(row.receivedAt), row.read != 0
	m.Runs, m.Tags = lines(row.runs), lines(row.tags)
	envelope := strings.Split(row.envelope, "\n")
	m.User, m.Envelope = envelope[0], message.Envelope{From: envelope[1], To: envelope[2:]}
	readAddresses(m, row.addresses)
	for _, line := range lines(row.claims) {
		digits, recipient, _ := strings.Cut(line, " ")
		receipt, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return nil, err
		}
		m.Claims = append(m.Claims, message.Claim{Recipient: recipient, ID: Serial(receipt).String()})
	}
	if row.attachments >= 0 {
		digest.Attachments, digest.Inline, m.Digest = int(row.attachments), int(row.inline), digest
	}
	return m, nil
}

func (s *Store) summaries(db querier, seqs []int64) ([]*message.Summary, error) {
	return queryAll(db, s.readSummary, selectSummary+`FROM messages m`+withDigest+`WHERE m.seq `+inList+` ORDER BY m.seq`, numbers(seqs))
}

// Summary reads what is known of one mail without opening it.
func (s *Store) Summary(seq int64) (*message.Summary, error) {
	return first(queryAll(s.readers, s.readSummary, selectSummary+`FROM messages m`+withDigest+`WHERE m.seq = ?`, seq))
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// oneField keeps a value from posing as two.
func oneField(value string) string {
	return strings.ReplaceAll(strings.ReplaceAll(value, "\n", " "), "\t", " ")
}

func envelopeText(m *message.Summary) string {
	fields := append([]string{m.User, m.Envelope.From}, m.Envelope.To...)
	for i, field := range fields {
		fields[i] = strings.ReplaceAll(field, "\n", " ")
	}
	return strings.Join(fields, "\n")
}

func addressesText(m *message.Summary) string {
	var text []byte
	add := func(role string, list ...message.Address) {
		for _, a := range list {
			text = append(text, role+"\t"+oneField(a.Name)+"\t"+oneField(a.Address)+"\n"...)
		}
	}
	if m.From != nil {
		add("from", *m.From)
	}
	add("to", m.To...)
	add("cc", m.Cc...)
	add("bcc", m.Bcc...)
	add("reply-to", m.ReplyTo...)
	return string(text)
}

func readAddresses(m *message.Summary, text string) {
	for line := range strings.Lines(text) {
		var a message.Address
		role, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		a.Name, a.Address, _ = strings.Cut(rest, "\t")
		switch role {
		case "from":
			m.From = new(a)
		case "to":
			m.To = append(m.To, a)
		case "cc":
			m.Cc = append(m.Cc, a)
		case "bcc":
			m.Bcc = append(m.Bcc, a)
		case "reply-to":
			m.ReplyTo = append(m.ReplyTo, a)
		}
	}
}
