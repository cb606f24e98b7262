package store

import (
	"bytes"
	"errors"

	"github.com/segmentio/encoding/json"

	"github.com/catcher-mail/catcher/internal/message"
)

// Add commits a mail. Its sequence number, time and ID, and the runs of the inboxes that it is for, are fixed here.
func (ms Messages) Add(draft message.Summary, session message.Session, content *Spool) (*message.Summary, error) {
	var m message.Summary
	insert, err := prepareInsert(draft, session, content, &m)
	if err != nil {
		return nil, err
	}
	if err := ms.store.write(content.size, insert); err != nil {
		if content.size <= ordinaryMail {
			ms.store.noteRefusal(err)
		}
		return nil, err
	}
	m.ID = ms.store.MessageID(m.Seq)
	m.Cursor = ms.store.Cursor(m.Seq)
	return &m, nil
}

// prepareInsert returns the job that stores a mail and fills in m. As much as possible is done beforehand, since the
// writer is the one thing that senders share.
func prepareInsert(
	draft message.Summary, session message.Session, content *Spool, m *message.Summary,
) (insert func(t *tx) error, err error) {
	envelope, envelopeErr := json.Marshal(envelopeColumn{User: draft.User, From: draft.Envelope.From, To: draft.Envelope.To})
	addresses, addressesErr := json.Marshal(addressesOf(&draft))
	sessionJSON, sessionErr := json.Marshal(sessionColumn{session, session.Warnings, session.ProviderData})
	if err := errors.Join(envelopeErr, addressesErr, sessionErr); err != nil {
		return nil, err
	}
	draft.Size = content.size
	draft.BareLFs = content.bareLFs
	recipients := draft.Envelope.Recipients()
	copies := max(len(recipients), 1)
	var smallContent []byte
	if content.size <= maxRecentBytes {
		smallContent = bytes.Clone(content.chunks[0])
	}

	return func(t *tx) error {
		if err := t.takeRoom(content.size); err != nil {
			return err
		}
		owners, err := t.ownersOf(recipients, draft.Runs, session.Accepted)
		if err != nil {
			return err
		}
		t.head++
		t.trafficMails++
		t.trafficBytes += draft.Size
		*m = draft
		m.Seq = t.head
		m.Runs = owners.runs
		m.Leases = owners.leases
		m.ReceivedAt = message.Now()
		t.latestAt = max(t.latestAt, toMillis(m.ReceivedAt))

		row := &summaryRow{
			seq: m.Seq, receivedAt: toMillis(m.ReceivedAt), size: m.Size, bareLFs: m.BareLFs,
			subject: m.Subject, messageID: m.MessageID,
			summaryJSON: summaryJSON{
				envelope: envelope, addresses: addresses, runs: []byte(jsonList(m.Runs)),
				tags: []byte(jsonList(m.Tags)), leases: []byte(jsonList(m.Leases)), claims: []byte("[]"),
			},
		}
		if err := t.addSummary(row, copies, owners.nonInbox); err != nil {
			return err
		}
		if err := t.noteLateMail(m.Leases, m.ReceivedAt); err != nil {
			return err
		}
		keys := m.PostingKeys()
		if err := t.addPostings(keys, m.Seq); err != nil {
			return err
		}
		if err := t.addContent(m.Seq, string(sessionJSON), content); err != nil {
			return err
		}
		if m.MemorySize() > maxRecentBytes {
			// If this mail were just left out, the cache would say that it never came.
			t.store.cache.mail.clear()
			return nil
		}
		t.store.cache.mail.add(cachedMail{seq: m.Seq, keys: keys, row: row, raw: smallContent})
		return nil
	}, nil
}

func (t *tx) addSummary(row *summaryRow, copies int, nonInbox bool) error {
	return t.exec(`INSERT INTO messages (seq, received_at, latest_at, size, bare_lfs, copies, non_inbox,
			subject, message_id, envelope, addresses, runs, tags, leases)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		row.seq, row.receivedAt, t.latestAt, row.size, row.bareLFs, copies, nonInbox, row.subject, row.messageID,
		string(row.envelope), string(row.addresses), string(row.runs), string(row.tags), string(row.leases))
}

func (t *tx) addPostings(keys []string, seq int64) error {
	for _, key := range keys {
		if err := t.exec(`INSERT OR IGNORE INTO postings VALUES (?, ?)`, key, seq); err != nil {
			return err
		}
	}
	return nil
}

func (t *tx) removePostings(keys []string, seq int64) error {
	for _, key := range keys {
		if err := t.exec(`DELETE FROM postings WHERE key = ? AND seq = ?`, key, seq); err != nil {
			return err
		}
	}
	return nil
}
