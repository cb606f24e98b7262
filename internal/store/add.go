package store

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// storedSession keeps the warnings that the API shows elsewhere.
type storedSession struct {
	message.Session
	Warnings []string `json:"warnings,omitempty"`
}

// Add commits a mail. Its place, time and ID, and the runs of the inboxes that it is for, are fixed here.
func (s *Store) Add(draft message.Summary, session message.Session, content *Spool) (*message.Summary, error) {
	// All that can be is prepared here, since the writer is the one thing that senders share.
	sessionJSON, err := json.Marshal(storedSession{session, session.Warnings})
	if err != nil {
		return nil, err
	}
	draft.Size, draft.BareLFs = content.size, content.bareLFs
	recipients, envelope, addresses := match.Recipients(draft.Envelope), envelopeText(&draft), addressesText(&draft)

	var m message.Summary
	err = s.write(content.size, func(t *tx) error {
		m = draft
		m.ReceivedAt = message.Now()
		runs, stray, err := t.runsOf(recipients, draft.Runs)
		if err != nil {
			return err
		}
		t.head++
		t.latestAt = max(t.latestAt, millis(m.ReceivedAt))
		m.Seq, m.ID, m.Cursor, m.Runs = t.head, s.MessageID(t.head), s.Cursor(t.head), runs

		t.exec(`INSERT INTO messages (seq, received_at, latest_at, size, bare_lfs, copies, stray, envelope, subject, message_id, addresses, runs, tags)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			m.Seq, millis(m.ReceivedAt), t.latestAt, m.Size, m.BareLFs, int64(max(len(recipients), 1)), stray, envelope, m.Subject, m.MessageID,
			addresses, strings.Join(m.Runs, "\n"), strings.Join(m.Tags, "\n"))
		keys := match.Keys(&m)
		t.post(keys, m.Seq)
		t.onCommit(func() {
			t.written.Add(m.Size + mailCost)
		})
		return content.each(func(n int64, chunk []byte) {
			var session any
			if n == 0 {
				session = string(sessionJSON)
			}
			t.exec(`INSERT INTO contents VALUES (?, ?, ifnull(?, x''))`, m.Seq*chunksPerMail+n, session, chunk)
		})
	})
	return &m, err
}

func (t *tx) post(keys []string, seq int64) {
	for _, key := range keys {
		t.exec(`INSERT OR IGNORE INTO postings VALUES (?, ?)`, key, seq)
	}
}

func (t *tx) unpost(keys []string, seq int64) {
	for _, key := range keys {
		t.exec(`DELETE FROM postings WHERE key = ? AND seq = ?`, key, seq)
	}
}

// runsOf joins the runs that a mail names with those of its recipients' inboxes. stray says that some recipient is no inbox.
func (t *tx) runsOf(recipients, marked []string) (runs []string, stray bool, err error) {
	for _, id := range marked {
		runs = append(runs, t.mentionRun(id))
	}
	now := message.Now()
	for _, recipient := range recipients {
		inbox, err := t.inboxAt(recipient)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return nil, false, err
		}
		if err == nil && inbox.Live(now) {
			runs = match.AppendName(runs, inbox.Run)
		}
		// A made-up address stays its test's own after the inbox has ended; a leased one does not.
		stray = stray || err != nil || inbox.IsLease() && !inbox.Live(now)
	}
	return runs, stray, nil
}
