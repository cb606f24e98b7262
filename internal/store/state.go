package store

import (
	"errors"
)

// state is what the writer counts, so that nobody has to count rows.
type state struct {
	// These are kept in the state table.
	head        int64 // the last seq used
	missingSeqs int64 // how many seqs up to head are no stored mail
	read        int64 // how many stored mails are read
	indexed     int64 // the search index covers all mail up to this seq

	latestAt     int64 // the greatest received_at so far
	unswept      int64 // mails deleted since the search index was last swept
	sweeping     int64 // how many of them the sweep under way covers
	sweptUpTo    int64 // the row that it has reached, or 0
	mergedUpTo   int64 // indexed, when the last merge of the search index began
	isMerging    bool
	lastAttempt  int64 // the seq of the newest failed attempt
	attempts     historySize
	tombstones   historySize
	prunedUpTo   int64 // the serial that pruneFinished has reached
	trafficMails int64
	trafficBytes int64
}

func (s *state) stored() int64 { return s.head - s.missingSeqs }

func (s *Store) loadState(w *writer) error {
	err := queryRow(w, `SELECT database_id FROM state`, nil, &s.id)
	if errors.Is(err, ErrNotFound) {
		s.id = RandomLetters(databaseIDLength)
		err = w.script(`INSERT INTO state (database_id) VALUES ('` + s.id + `')`)
	}
	if err != nil {
		return err
	}
	var loaded state
	var lastSerial int64
	err = queryRow(w, `SELECT max(head, ifnull((SELECT max(seq) FROM messages), 0)), missing_seqs, read, indexed,
			ifnull((SELECT latest_at FROM messages ORDER BY seq DESC LIMIT 1), 0),
			ifnull((SELECT max(seq) FROM attempts), 0),
			max(ifnull((SELECT max(id) FROM inboxes), 0), ifnull((SELECT max(id) FROM receipts), 0),
				ifnull((SELECT max(id) FROM run_records), 0))
		FROM state`, nil,
		&loaded.head, &loaded.missingSeqs, &loaded.read, &loaded.indexed,
		&loaded.latestAt, &loaded.lastAttempt, &lastSerial)
	if err != nil {
		return err
	}
	if loaded.attempts, err = measureHistory(w, attemptsTable); err != nil {
		return err
	}
	if loaded.tombstones, err = measureHistory(w, tombstonesTable); err != nil {
		return err
	}
	loaded.mergedUpTo = loaded.indexed
	s.state.Store(&loaded)
	s.lastSerial.Store(lastSerial)
	return nil
}

// saveState skips the write where only the head has moved, since the greatest seq in messages tells that.
func (t *tx) saveState(before *state) error {
	if t.missingSeqs == before.missingSeqs && t.read == before.read && t.indexed == before.indexed {
		return nil
	}
	return t.exec(`UPDATE state SET head = ?, missing_seqs = ?, read = ?, indexed = ?`,
		t.head, t.missingSeqs, t.read, t.indexed)
}
