package follow

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"sync"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/service"
)

// settingName is the database setting that holds the cursors, as JSON.
const settingName = "followers"

// cursorStore holds each target's cursor. All mail up to it has been sent, skipped or dropped.
type cursorStore struct {
	settings service.Settings
	mu       sync.Mutex
	byKey    map[string]string
}

// keyOf returns a hash, because a webhook's URL is often its secret.
func keyOf(t Target) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(t.Name+"\n"+t.Search)))
}

// openCursors loads the cursors for keys; a new key starts at the current cursor. It deletes all others, so that a
// target that is switched on again does not get the mail that arrived while it was off.
func openCursors(mails *mail.Service, settings service.Settings, keys []string) (*cursorStore, error) {
	value, err := settings.Get(settingName)
	if err != nil {
		return nil, err
	}
	var stored map[string]string
	if value != nil {
		if err := json.Unmarshal(value, &stored); err != nil {
			return nil, err
		}
	}
	c := &cursorStore{settings: settings, byKey: map[string]string{}}
	for _, key := range keys {
		c.byKey[key] = cmp.Or(stored[key], mails.Cursor())
	}
	if maps.Equal(stored, c.byKey) {
		return c, nil
	}
	return c, c.commit()
}

func (c *cursorStore) set(key, cursor string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byKey[key] = cursor
	return c.commit()
}

func (c *cursorStore) commit() error {
	value, err := json.Marshal(c.byKey)
	if err != nil {
		return err
	}
	return c.settings.Set(settingName, value)
}
