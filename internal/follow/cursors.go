package follow

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"sync"

	"github.com/catcher-mail/catcher/internal/inbox"
)

// settingName is the database setting that holds the cursors, as JSON.
const settingName = "followers"

// cursorStore holds each target's cursor. All mail up to it has been sent, skipped or dropped.
type cursorStore struct {
	box   *inbox.Inbox
	mu    sync.Mutex
	byKey map[string]string
}

// keyOf returns a hash, because a webhook's URL is often its secret.
func keyOf(t Target) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(t.Name+"\n"+t.Search)))
}

// openCursors loads the cursors for keys; a new key starts at the current cursor. It deletes all others, so that a
// target that is switched on again does not get the mail that arrived while it was off.
func openCursors(box *inbox.Inbox, keys []string) (*cursorStore, error) {
	value, err := box.Setting(settingName)
	if err != nil {
		return nil, err
	}
	var stored map[string]string
	if value != nil {
		if err := json.Unmarshal(value, &stored); err != nil {
			return nil, err
		}
	}
	c := &cursorStore{box: box, byKey: map[string]string{}}
	for _, key := range keys {
		c.byKey[key] = cmp.Or(stored[key], box.Cursor())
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
	return c.box.SetSetting(settingName, value)
}
