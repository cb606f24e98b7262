package store

import "fmt"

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

// GetOrCreate returns a value, and on its first use keeps what create returns. The caller prevents two first uses at once.
func (s Settings) GetOrCreate(name string, create func() ([]byte, error)) ([]byte, error) {
	value, err := s.Get(name)
	if err != nil || value != nil {
		return value, err
	}
	value, err = create()
	if err != nil {
		return nil, fmt.Errorf("generate the %s: %w", name, err)
	}
	return value, s.Set(name, value)
}
