package store

import (
	"slices"

	"github.com/catcher-mail/catcher/internal/message"
)

// Delete removes mail, and returns the IDs of those that were there. by names the route, for diagnoses.
func (ms Messages) Delete(seqs []int64, by string) (ids []string, err error) {
	seqs = slices.Sorted(slices.Values(seqs))
	// Only the newest get a tombstone, since the cap on tombstones would drop the others at once.
	var tombstonesFrom int64
	if excess := len(seqs) - ms.store.retention.historyLimit(); excess > 0 {
		tombstonesFrom = seqs[excess]
	}
	return ms.store.changeInBatches(seqs, func(t *tx, batch []int64) ([]int64, error) {
		return t.deleteMessages(batch, message.Tombstone{By: by}, tombstonesFrom)
	})
}

// deleteMessages returns the seqs that were there. Each from tombstonesFrom on leaves a tombstone like cause.
func (t *tx) deleteMessages(seqs []int64, cause message.Tombstone, tombstonesFrom int64) (deleted []int64, err error) {
	mails, err := t.store.summariesAt(t, seqs)
	if err != nil {
		return nil, err
	}
	list := jsonList(seqs)
	for _, statement := range []string{
		// A receipt that is filed under a run stays for the run's report, and one with a key for a repeat of its claim.
		`DELETE FROM receipts WHERE run IS NULL AND key IS NULL AND id IN (SELECT receipt FROM claims WHERE seq ` + inList + `)`,
		`DELETE FROM claims WHERE seq ` + inList,
		`DELETE FROM releases WHERE seq ` + inList,
		`DELETE FROM folder_flags WHERE seq ` + inList,
		`DELETE FROM texts WHERE seq ` + inList,
		`DELETE FROM messages WHERE seq ` + inList,
	} {
		if err := t.exec(statement, list); err != nil {
			return nil, err
		}
	}
	cause.At = message.Now()
	for _, m := range mails {
		if err := t.deleteContent(m.Seq); err != nil {
			return nil, err
		}
		if err := t.removePostings(m.PostingKeys(), m.Seq); err != nil {
			return nil, err
		}
		if m.Seq >= tombstonesFrom {
			cause.Summary = *m
			if err := t.addTombstone(cause); err != nil {
				return nil, err
			}
		}
		t.missingSeqs++
		t.unswept++
		if !cause.ByRetention {
			t.trafficMails++
		}
		if m.Read {
			t.read--
		}
		deleted = append(deleted, m.Seq)
	}
	return deleted, nil
}
