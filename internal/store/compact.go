package store

const (
	minFreePages = 64      // fewer are not worth shrinking the file for
	shortLog     = 4 << 20 // a log of this size is left as it is, since writing over it is faster than growing it
)

// Compact returns one batch of free pages to the file system, and reports whether more remain.
func (s *Store) Compact() (more bool, err error) {
	free, err := s.freePages()
	if err != nil {
		return false, err
	}
	if free >= minFreePages {
		s.hasVacuumed.Store(true)
		return true, s.writeUrgently(batchBytes, func(t *tx) error { return t.exec(`PRAGMA incremental_vacuum(1024)`) })
	}
	defer s.keepReserve()
	size, err := dataSize(s.readers)
	if err != nil {
		return false, err
	}
	longLog := max(size, shortLog)
	if s.retention.IsSet() {
		longLog = s.retention.logLimit() / 16
	}
	if s.hasVacuumed.Swap(false) {
		longLog = min(longLog, size/2) // deleting mail must give room back, but merging the index frees pages too
	}
	if sizeOf(s.logFile) > longLog {
		return false, s.truncateLog()
	}
	// A checkpoint gives the file its true size. The reserve must cover one, should something fill the disk.
	if sizeOf(s.file) > size || size-sizeOf(s.file) > reserveSize/2 {
		return false, s.checkpoint("PASSIVE")
	}
	return false, nil
}

func (s *Store) freePages() (free int64, err error) {
	err = queryRow(s.readers, `PRAGMA freelist_count`, nil, &free)
	return free, err
}
