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

const setting = "followers"

// places has each target's cursor: all mail up to it is dealt with.
type places struct {
	box     *inbox.Inbox
	mu      sync.Mutex
	cursors map[string]string
}

// keyOf hashes, because a webhook's URL is often its secret.
func keyOf(t Target) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(t.Name+"\n"+t.Search)))
}

// openPlaces drops the cursors of absent targets, so that one which is switched on again does not get all the mail
// that came while it was off.
func openPlaces(box *inbox.Inbox, followers map[string]*follower) (*places, error) {
	var before map[string]string
	stored, err := box.Setting(setting)
	if stored != nil && err == nil {
		err = json.Unmarshal(stored, &before)
	}
	p := &places{box: box, cursors: map[string]string{}}
	for key := range followers {
		p.cursors[key] = cmp.Or(before[key], box.Cursor())
	}
	if err == nil && !maps.Equal(before, p.cursors) {
		err = p.commit()
	}
	if err != nil {
		return nil, fmt.Errorf("keep the places of webhooks and forwarding: %w", err)
	}
	return p, nil
}

func (p *places) move(key, cursor string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cursors[key] = cursor
	return p.commit()
}

func (p *places) commit() error {
	value, err := json.Marshal(p.cursors)
	if err != nil {
		return err
	}
	return p.box.SetSetting(setting, value)
}
