package store

import (
	"context"
	"slices"
)

// sweep drops the rows of the search index whose mail has all been deleted. They do no harm but take room, and
// deleting from FTS5 is slow, so a delete leaves them and this waits until enough have gathered.
func (s *Store) sweep(ctx context.Context, busy func() bool) error {
	now := s.state.Load()
	if now.unswept == 0 || now.unswept < now.stored()/8 {
		return nil
	}
	emptied := false
	err := s.write(0, func(t *tx) error {
		err := queryRow(t, `SELECT NOT EXISTS (SELECT 1 FROM texts)`, nil, &emptied)
		if emptied {
			t.exec(`INSERT INTO grams (grams) VALUES ('delete-all')`)
		}
		return err
	})
	var dead []int64
	if err == nil && !emptied {
		dead, err = queryAll(s.readers, column[int64],
			`SELECT rowid FROM grams WHERE NOT EXISTS (SELECT 1 FROM texts WHERE seq BETWEEN grams.rowid - grams.rowid % ? AND grams.rowid)`, blockSize)
	}
	for rows := range slices.Chunk(dead, 64) {
		if err != nil || busy() || ctx.Err() != nil {
			return err
		}
		err = s.write(batchBytes, func(t *tx) error {
			t.exec(`DELETE FROM grams WHERE rowid `+inList, numbers(rows))
			return nil
		})
	}
	if err != nil {
		return err
	}
	return s.write(0, func(t *tx) error {
		t.unswept = max(t.unswept-now.unswept, 0)
		return nil
	})
}
