package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"
)

// A full disk must leave a way out, and deleting takes room too. So mail and the index stop short of the end of the
// disk, and other records a little later. A reserve file is given up if something else fills the rest.
const (
	workingRoom  = 2 << 20   // what mail and the index leave free
	deletingRoom = 384 << 10 // what inboxes, claims and the like leave free
	reserveSize  = 1 << 20

	rowOverhead  = 4 * pageSize // what a write takes on top of its data
	measureEvery = 50 * time.Millisecond
)

// write runs a job in the next transaction and waits for the commit. size is roughly the bytes that it writes.
// An error from a job that has changed nothing is just its answer; any other rolls the job back.
func (s *Store) write(size int64, run func(t *tx) error) error {
	return s.writeUrgently(size, func(t *tx) error {
		if err := t.takeRoomLeaving(deletingRoom, 0); err != nil {
			return err
		}
		return run(t)
	})
}

// writeUrgently is write for a job that deletes or that a start needs. It may use the last of the disk.
func (s *Store) writeUrgently(size int64, run func(t *tx) error) error {
	err := s.submit(size, run)
	if !errors.Is(err, ErrFull) {
		return err
	}
	s.makeRoom(size, isDiskFull(err))
	return s.submit(size, run)
}

// takeRoom is the first step of a job that stores size bytes of mail, or of what is made from it.
func (t *tx) takeRoom(size int64) error {
	if err := t.takeRoomLeaving(workingRoom, size); err != nil {
		return err
	}
	return t.removed
}

func (t *tx) takeRoomLeaving(free, size int64) error {
	needed := 2 * (size + rowOverhead) // in the log, and then in the file
	if t.room < free+needed || time.Since(t.measuredAt) > measureEvery {
		if err := t.measureRoom(); err != nil {
			return err
		}
	}
	if t.room < free+needed {
		return fullProblem(ErrFull)
	}
	t.room -= needed
	return nil
}

func (t *tx) measureRoom() error {
	onlyInLog, err := t.store.bytesOnlyInLog(t)
	if err != nil {
		return err
	}
	t.room = t.store.freeBytes() - onlyInLog // a checkpoint must always fit
	t.removed = t.store.checkNotRemoved()
	t.measuredAt = time.Now()
	return nil
}

// bytesOnlyInLog is how much the next checkpoint makes the file grow.
func (s *Store) bytesOnlyInLog(db querier) (int64, error) {
	size, err := dataSize(db)
	return max(size-sizeOf(s.file), 0), err
}

func dataSize(db querier) (int64, error) {
	var pages int64
	err := queryRow(db, `PRAGMA page_count`, nil, &pages)
	return pages * pageSize, err
}

// checkpointFits is false where a checkpoint would use up the disk and still not end.
func (s *Store) checkpointFits() bool {
	onlyInLog, err := s.bytesOnlyInLog(s.readers)
	return err == nil && onlyInLog <= s.freeBytes()
}

// makeRoom gives back what the log and free pages take, until size bytes of mail fit or there is no more to give.
func (s *Store) makeRoom(size int64, hasFailed bool) {
	const pagesPerStep = 32 // few, since moving them takes room in the log
	s.makingRoom.Lock()
	defer s.makingRoom.Unlock()
	for {
		_ = s.truncateLog() // after a failure the vacuum can still help, since it leaves less to copy
		if s.hasReserve && (hasFailed || s.freeBytes() < reserveSize) {
			s.dropReserve()
			continue
		}
		free, err := s.freePages()
		if err != nil || free == 0 {
			return
		}
		hasRoom := s.submit(0, func(t *tx) error { return t.takeRoomLeaving(workingRoom, size) }) == nil
		vacuum := fmt.Sprintf(`PRAGMA incremental_vacuum(%d)`, pagesPerStep)
		if hasRoom || s.submit(0, func(t *tx) error { return t.exec(vacuum) }) != nil {
			return
		}
	}
}

func (s *Store) reservePath() string { return s.path + "-reserve" }

func (s *Store) dropReserve() {
	_ = os.Remove(s.reservePath()) // there may be none
	s.hasReserve = false
}

// keepReserve writes the reserve file if there is none and it fits.
func (s *Store) keepReserve() {
	s.makingRoom.Lock()
	defer s.makingRoom.Unlock()
	if s.hasReserve || s.isTemporary || s.freeBytes() < reserveSize+2*workingRoom {
		return
	}
	filler := make([]byte, reserveSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(filler) // so that no file system compresses it; cannot fail
	s.hasReserve = os.WriteFile(s.reservePath(), filler, 0o600) == nil
}
