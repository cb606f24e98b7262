package store

import (
	"slices"

	"github.com/catcher-mail/catcher/internal/message"
)

// Delete removes mail, and returns the IDs of those that were there. by names the route, for diagnoses.
func (ms Messages) Delete(seqs []int64, by string) (ids []string, err error) {
	seqs = slices.Compact(slices.Sorted(slices.Values(seqs)))
	// Only the newest get a tombstone, since the cap on tombstones would drop the others at once.
	var tombstonesFrom int64
	if excess := len(seqs) - int(ms.store.retention.historyLimit().rows); excess > 0 {
		tombstonesFrom = seqs[excess]
	}
	return ms.store.changeInBatches(seqs, func(t *tx, batch []int64) ([]int64, error) {
		return t.deleteMessages(batch, message.Tombstone{By: by}, tombstonesFrom)
	})
}

// tablesBySeq are the tables whose rows belong to one mail, and are found by its seq.
var tablesBySeq = []string{"claims", "releases", "folder_flags", "texts", "messages"}

// deleteMessages returns the seqs that were there. Each from tombstonesFrom on leaves a tombstone like cause.
func (t *tx) deleteMessages(seqs []int64, cause message.Tombstone, tombstonesFrom int64) (deleted []int64, err error) {
	cause.At = message.Now()
	for m, err := range t.store.eachSummary(t, seqs) {
		if err != nil {
			return nil, err
		}
		if err := t.deleteContent(m.Seq); err != nil {
			return nil, err
		}
		if err := t.removePostings(m.PostingKeys(), m.Seq); err != nil {
			return nil, err
		}
		if m.Seq >= tombstonesFrom {
			if err := t.addTombstone(m, cause); err != nil {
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
	list := jsonList(deleted)
	// A receipt that is filed under a run stays for the run's report, and one with a key for a repeat of its claim.
	err = t.exec(`DELETE FROM receipts WHERE run IS NULL AND key IS NULL
		AND id IN (SELECT receipt FROM claims WHERE seq `+inList+`)`, list)
	if err != nil {
		return nil, err
	}
	for _, table := range tablesBySeq {
		if err := t.exec(`DELETE FROM `+table+` WHERE seq `+inList, list); err != nil {
			return nil, err
		}
	}
	return deleted, t.trimTombstones()
}
