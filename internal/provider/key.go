package provider

import (
	"fmt"
	"sync"

	"github.com/catcher-mail/catcher/internal/service"
)

// Key signs a provider's webhooks. It is generated when it is first needed, and lasts across restarts.
type Key struct {
	settings service.Settings
	name     string
	generate func() ([]byte, error)

	mu sync.Mutex // so that two first uses do not generate two keys
}

// NewKey does not read or generate the key yet.
func NewKey(settings service.Settings, provider string, generate func() ([]byte, error)) *Key {
	return &Key{settings: settings, name: provider + " webhook key", generate: generate}
}

// Get returns what generate once returned.
func (k *Key) Get() ([]byte, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	key, err := k.settings.Get(k.name)
	if err != nil || key != nil {
		return key, err
	}
	key, err = k.generate()
	if err != nil {
		return nil, fmt.Errorf("generate the %s: %w", k.name, err)
	}
	return key, k.settings.Set(k.name, key)
}
