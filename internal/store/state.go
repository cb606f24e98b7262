package store

import "errors"

// state is what the writer counts, so that nobody has to count rows.
type state struct {
	head, gaps, read, indexed int64
	latestAt                  int64 // the greatest received_at so far
	unswept                   int64 // mails deleted since the search index was last swept
	lastAttempt               int64 // the seq of the newest failed attempt
	attempts, deletions       int   // rows in those tables
}

func (s state) stored() int64 { return s.head - s.gaps }

func (s *Store) loadState(w *writer) error {
	err := queryRow(w, `SELECT database_id FROM state`, nil, &s.id)
	if errors.Is(err, ErrNotFound) {
		s.id = RandomLetters(databaseIDLength)
		err = w.script(`INSERT INTO state (database_id) VALUES ('` + s.id + `')`)
	}
	if err != nil {
		return err
	}
	var now state
	var lastID int64
	err = queryRow(w, `SELECT max(head, ifnull((SELECT max(seq) FROM messages), 0)), gaps, read, indexed,
			ifnull((SELECT latest_at FROM messages ORDER BY seq DESC LIMIT 1), 0),
			ifnull((SELECT max(seq) FROM attempts), 0), (SELECT count(*) FROM attempts), (SELECT count(*) FROM deletions),
			max(ifnull((SELECT max(id) FROM inboxes), 0), ifnull((SELECT max(id) FROM receipts), 0))
		FROM state`, nil,
		&now.head, &now.gaps, &now.read, &now.indexed, &now.latestAt, &now.lastAttempt, &now.attempts, &now.deletions, &lastID)
	s.state.Store(&now)
	s.lastID.Store(lastID)
	return err
}

func (t *tx) saveState(before *state) {
	if t.gaps != before.gaps || t.read != before.read || t.indexed != before.indexed {
		t.exec(`UPDATE state SET head = ?, gaps = ?, read = ?, indexed = ?`, t.head, t.gaps, t.read, t.indexed)
	}
}
