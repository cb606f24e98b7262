package store

// Settings are named values that outlast a restart.
type Settings struct{ store *Store }

// Get returns nil for a value that was never set.
func (s Settings) Get(name string) (value []byte, err error) {
	err = queryRow(s.store.readers, `SELECT value FROM settings WHERE name = ?`, []any{name}, &value)
	return value, IgnoreNotFound(err)
}

// Set keeps a value under a name.
func (s Settings) Set(name string, value []byte) error {
	return s.store.write(int64(len(value)), func(t *tx) error {
		return t.exec(`INSERT OR REPLACE INTO settings VALUES (?, ?)`, name, value)
	})
}
