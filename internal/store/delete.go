package store

import (
	"slices"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// deleteBatch is how many mails go in one commit, so that new mail gets its turn during a large delete.
const deleteBatch = 512

// Delete removes mail, and gives the IDs of those that were there. by names the route, for diagnoses.
func (s *Store) Delete(seqs []int64, by string) (ids []string, err error) {
	seqs = slices.Sorted(slices.Values(seqs))
	left := len(seqs)
	for batch := range slices.Chunk(seqs, deleteBatch) {
		left -= len(batch)
		var deleted []string
		s.writer.written.Add(int64(len(batch)) * mailCost) // upkeep would only get in the way
		err := s.write(int64(len(batch))*pageSize, func(t *tx) (err error) {
			deleted, err = t.deleteMail(batch, by, left < s.retention.traces())
			return err
		})
		if err != nil {
			return ids, err
		}
		ids = append(ids, deleted...)
	}
	return ids, nil
}

// deleteMail leaves no trace where told that the cap on traces would drop it at once.
func (t *tx) deleteMail(seqs []int64, by string, trace bool) (ids []string, err error) {
	list := numbers(seqs)
	mails, err := t.store.summaries(t, seqs)
	if err != nil {
		return nil, err
	}
	// A receipt that is filed under a run stays for the run's report.
	t.exec(`DELETE FROM receipts WHERE run IS NULL AND id IN (SELECT receipt FROM claims WHERE seq `+inList+`)`, list)
	for _, table := range []string{"claims", "mailbox_flags", "texts", "messages"} {
		t.exec(`DELETE FROM `+table+` WHERE seq `+inList, list)
	}
	now := message.Now()
	t.unswept += int64(len(mails))
	for _, m := range mails {
		t.exec(`DELETE FROM contents WHERE id >= ? AND id < ?`, m.Seq*chunksPerMail, (m.Seq+1)*chunksPerMail)
		t.unpost(match.Keys(m), m.Seq)
		if trace {
			t.traceDeletion(message.Deleted{Summary: *m, At: now, By: by})
		}
		if t.gaps++; m.Read {
			t.read--
		}
		ids = append(ids, m.ID)
	}
	return ids, nil
}
