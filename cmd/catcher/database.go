package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"

	"github.com/catcher-mail/catcher/internal/store"
)

// openDatabase opens config.DB. If it has to use a temporary database instead, it sets config.DB to that.
func openDatabase(config *Config, log *slog.Logger) (*store.Store, error) {
	if startedAsContainerRoot() && config.DB != store.Memory {
		// The store would create folders that only root may enter. It reports the error if this fails.
		_ = os.MkdirAll(filepath.Dir(config.DB), 0o755)
	}
	db, err := store.Open(config.DB, config.retention(), log)
	if err == nil {
		return db, nil
	}
	if !inContainer() || !mayUseTemporaryDatabase(config, err) {
		return nil, fmt.Errorf("%w; or name another file with --db", err)
	}
	log.Warn("mail is NOT kept after this container stops; to keep it, mount a volume that this user can write to",
		"folder", filepath.Dir(config.DB), "user", os.Getuid(), "error", err)
	config.DB = store.Memory
	return store.Open(config.DB, config.retention(), log)
}

// mayUseTemporaryDatabase reports whether the default database is unwritable and there is no sign that anyone wants
// mail kept. Mailpit and MailHog keep none by default, so their containers often have no writable folder.
func mayUseTemporaryDatabase(config *Config, openErr error) bool {
	isUnwritable := errors.Is(openErr, fs.ErrPermission) || errors.Is(openErr, syscall.EROFS)
	_, statErr := os.Stat(config.DB)
	hasNoEarlierMail := errors.Is(statErr, fs.ErrNotExist)
	return config.isDefaultDB && isUnwritable && hasNoEarlierMail
}
