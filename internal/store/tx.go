package store

import (
	"errors"
	"fmt"
)

// tx is the transaction under way. Its state becomes the store's when it commits.
type tx struct {
	*writer
	state
	changedRows int64
	droppedIDs  []string // mail that retention has deleted
}

// run does the jobs and commits. After an error the caller rolls back.
func (t *tx) run(batch []*job, before *state) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v", cause)
		}
	}()
	if err := t.exec(`BEGIN IMMEDIATE`); err != nil {
		return err
	}
	for _, j := range batch {
		changedBefore := t.changedRows
		j.err = j.run(t)
		if j.err != nil && (t.changedRows != changedBefore || isDatabaseError(j.err)) {
			return j.err
		}
	}
	if t.head != before.head || t.indexed != before.indexed {
		if err := t.enforceRetention(); err != nil {
			return err
		}
	}
	if err := t.saveState(before); err != nil {
		return err
	}
	return t.exec(`COMMIT`)
}

func (t *tx) exec(query string, args ...any) error {
	_, err := t.execCount(query, args...)
	return err
}

// execCount runs a statement and returns the number of rows that it changed.
func (t *tx) execCount(query string, args ...any) (int64, error) {
	stmt, err := t.prepare(query)
	if err != nil {
		return 0, err
	}
	result, err := stmt.Exec(args...)
	if err != nil {
		return 0, err
	}
	changed, err := result.RowsAffected()
	t.changedRows += changed
	return changed, err
}

// seqsPerCommit is how many mails one commit changes, so that new mail gets its turn during a large change.
const seqsPerCommit = 512

// changeInBatches calls change for a batch of seqs in each commit, and returns the IDs of the mails that it changed.
func (s *Store) changeInBatches(seqs []int64, change func(t *tx, batch []int64) ([]int64, error)) ([]string, error) {
	var ids []string
	for size := seqsPerCommit; len(seqs) > 0; {
		batch := seqs[:min(size, len(seqs))]
		var changed []int64
		err := s.writeUrgently(int64(len(batch))*pageSize, func(t *tx) (err error) {
			changed, err = change(t, batch)
			return err
		})
		if errors.Is(err, ErrFull) && len(batch) > 1 {
			size = (len(batch) + 3) / 4 // a smaller commit needs less room
			continue
		}
		if err != nil {
			return ids, err
		}
		seqs = seqs[len(batch):]
		for _, seq := range changed {
			ids = append(ids, s.MessageID(seq))
		}
	}
	return ids, nil
}
