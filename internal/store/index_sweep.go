package store

const (
	sweepShare        = 8 // a sweep is due once one mail in this many has been deleted
	sweptRowsPerBatch = 64
)

// Sweep drops one batch of FTS5 rows whose mail has all been deleted, and reports whether more remain. Such rows only
// take room, and deleting from FTS5 is slow, so a delete leaves them and this waits until enough have gathered.
func (ix Index) Sweep() (more bool, err error) {
	s := ix.store
	before := s.state.Load()
	if before.unswept == 0 || before.unswept < before.stored()/sweepShare {
		return false, nil
	}
	emptied, err := ix.emptyIfUnused()
	if err != nil {
		return false, err
	}
	var unused []int64
	if !emptied {
		unused, err = queryAll(s.readers, column[int64], `SELECT rowid FROM grams WHERE rowid > ? AND NOT EXISTS (
			SELECT 1 FROM texts WHERE seq BETWEEN grams.rowid - grams.rowid % ? AND grams.rowid) ORDER BY rowid`+limitClause,
			before.sweptUpTo, IndexBlockSize, sweptRowsPerBatch)
		if err != nil {
			return false, err
		}
	}
	more = len(unused) == sweptRowsPerBatch
	err = s.writeUrgently(int64(len(unused))*batchBytes/sweptRowsPerBatch, func(t *tx) error {
		if before.sweptUpTo == 0 {
			t.sweeping = before.unswept // mail that is deleted from now on may lie behind this sweep
		}
		if more {
			t.sweptUpTo = unused[len(unused)-1]
		} else {
			t.sweptUpTo = 0
			t.unswept = max(t.unswept-t.sweeping, 0)
		}
		return t.exec(`DELETE FROM grams WHERE rowid `+inList, jsonList(unused))
	})
	return more, err
}

// emptyIfUnused drops all rows at once where no indexed mail is left.
func (ix Index) emptyIfUnused() (emptied bool, err error) {
	err = ix.store.writeUrgently(0, func(t *tx) error {
		err := queryRow(t, `SELECT NOT EXISTS (SELECT 1 FROM texts)`, nil, &emptied)
		if err != nil || !emptied {
			return err
		}
		return t.exec(`INSERT INTO grams (grams) VALUES ('delete-all')`)
	})
	return emptied, err
}
