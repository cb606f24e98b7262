package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"
)

// A full disk must leave a way out, and deleting takes room too. So mail and the index stop short of the end of the
// disk, and a reserve file is given up if something else fills the rest.
const (
	workingRoom = 2 << 20 // what mail and the index leave free for claims and deletes
	reserveSize = 1 << 20

	rowOverhead  = 4 * pageSize // what a write takes on top of its data
	measureEvery = 50 * time.Millisecond
)

// write runs a job in the next transaction and waits for the commit. size is roughly the bytes that it writes.
// An error from a job that has changed nothing is just its answer; any other rolls the job back.
func (s *Store) write(size int64, run func(t *tx) error) error {
	err := s.submit(size, run)
	if !errors.Is(err, ErrFull) {
		return err
	}
	s.makeRoom(size, isDiskFull(err))
	return s.submit(size, run)
}

// takeRoom is the first step of a job that can be refused: it fails unless the disk has room to spare for size bytes.
func (t *tx) takeRoom(size int64) error {
	needed := 2 * (size + rowOverhead) // in the log, and then in the file
	if t.room < needed || time.Since(t.measuredAt) > measureEvery {
		if err := t.measureRoom(); err != nil {
			return err
		}
	}
	if t.room < needed {
		return fullProblem(ErrFull)
	}
	t.room -= needed
	return nil
}

func (t *tx) measureRoom() error {
	t.room = 0
	if err := t.store.checkNotRemoved(); err != nil {
		return err
	}
	var pages int64
	if err := queryRow(t, `PRAGMA page_count`, nil, &pages); err != nil {
		return err
	}
	onlyInLog := max(pages*pageSize-sizeOf(t.store.file), 0) // a checkpoint must always fit
	t.room = t.store.freeBytes() - onlyInLog - workingRoom
	t.measuredAt = time.Now()
	return nil
}

func (s *Store) hasRoom(size int64) bool {
	return s.submit(0, func(t *tx) error { return t.takeRoom(size) }) == nil
}

// makeRoom gives back what the log and free pages take, until size bytes fit or there is no more to give.
func (s *Store) makeRoom(size int64, useReserve bool) {
	const pagesPerStep = 128 // few, since moving them takes room in the log
	s.makingRoom.Lock()
	defer s.makingRoom.Unlock()
	if useReserve {
		s.dropReserve()
	}
	for {
		_ = s.truncateLog() // after a failure the vacuum can still help, since it leaves less to copy
		free, err := s.freePages()
		if err != nil || free < minFreePages || s.hasRoom(size) {
			return
		}
		vacuum := fmt.Sprintf(`PRAGMA incremental_vacuum(%d)`, pagesPerStep)
		if s.submit(0, func(t *tx) error { return t.exec(vacuum) }) != nil {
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
