package provider

import (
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
	return k.settings.GetOrCreate(k.name, k.generate)
}
