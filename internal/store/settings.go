package store

// Setting reads a value that must outlast a restart, or gives ErrNotFound.
func (s *Store) Setting(name string) (value []byte, err error) {
	err = queryRow(s.readers, `SELECT value FROM settings WHERE name = ?`, []any{name}, &value)
	return value, err
}

// SetSetting keeps a value under a name.
func (s *Store) SetSetting(name string, value []byte) error {
	return s.write(int64(len(value)), func(t *tx) error {
		t.exec(`INSERT OR REPLACE INTO settings VALUES (?, ?)`, name, value)
		return nil
	})
}
