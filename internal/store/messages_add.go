package store

import (
	"encoding/json"
	"errors"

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

		err = t.exec(`INSERT INTO messages (seq, received_at, latest_at, size, bare_lfs, copies, non_inbox,
				subject, message_id, envelope, addresses, runs, tags, leases)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			m.Seq, toMillis(m.ReceivedAt), t.latestAt, m.Size, m.BareLFs, copies, owners.nonInbox,
			m.Subject, m.MessageID, string(envelope), string(addresses), jsonList(m.Runs), jsonList(m.Tags),
			jsonList(m.Leases))
		if err != nil {
			return err
		}
		if err := t.noteLateMail(m.Leases, m.ReceivedAt); err != nil {
			return err
		}
		if err := t.addPostings(m.PostingKeys(), m.Seq); err != nil {
			return err
		}
		return t.addContent(m.Seq, string(sessionJSON), content)
	}, nil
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
