package store

import "os"

// minFreePages is how many pages must be free before the file is worth shrinking.
const minFreePages = 64

// Compact returns one batch of free pages to the file system, and reports whether more remain.
func (s *Store) Compact() (more bool, err error) {
	free, err := s.freePages()
	if err != nil {
		return false, err
	}
	if free < minFreePages {
		// Under retention new mail takes the pages that old mail left, so none are free and only the log has grown.
		if s.retention.isSet() && s.hasLongLog() {
			return false, s.checkpointInWriter("TRUNCATE")
		}
		return false, nil
	}
	err = s.write(batchBytes, func(t *tx) error { return t.exec(`PRAGMA incremental_vacuum(1024)`) })
	if err != nil {
		return false, err
	}
	if free, err = s.freePages(); err != nil {
		return false, err
	}
	if free >= minFreePages {
		return true, nil
	}
	return false, s.checkpointInWriter("TRUNCATE") // only this shrinks the files
}

func (s *Store) freePages() (free int64, err error) {
	err = queryRow(s.readers, `PRAGMA freelist_count`, nil, &free)
	return free, err
}

func (s *Store) hasLongLog() bool {
	info, err := os.Stat(s.path + "-wal")
	return err == nil && info.Size() > s.retention.logLimit()/16
}
