package store

const (
	mergeShare      = 8 // a merge is due once the index has grown by one part in this many
	minMergeMails   = 1024
	mergedPageBatch = 128
)

// Merge does one step of joining the index's segments, and reports whether more remain. A search looks up each of its
// grams in each segment, and FTS5 by itself leaves about ten of them.
func (ix Index) Merge() (more bool, err error) {
	s := ix.store
	now := s.state.Load()
	if !now.isMerging && now.indexed-now.mergedUpTo < max(minMergeMails, now.stored()/mergeShare) {
		return false, nil
	}
	const size = mergedPageBatch * pageSize
	err = s.write(size, func(t *tx) error {
		if err := t.takeRoom(size); err != nil {
			return err
		}
		// As FTS5 documents it: a negative count starts a merge of all segments, a positive one goes on with it, and
		// fewer than two changes mean that nothing was left to do.
		pages := mergedPageBatch
		if !t.isMerging {
			pages = -pages
			t.mergedUpTo = t.indexed
		}
		var before, after int64
		if err := queryRow(t, `SELECT total_changes()`, nil, &before); err != nil {
			return err
		}
		if err := t.exec(`INSERT INTO grams (grams, rank) VALUES ('merge', ?)`, pages); err != nil {
			return err
		}
		err := queryRow(t, `SELECT total_changes()`, nil, &after)
		t.isMerging = after-before >= 2
		more = t.isMerging
		return err
	})
	return more, err
}
