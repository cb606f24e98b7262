package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/catcher-mail/catcher/internal/store"
)

// openDatabase opens config.DB. If it has to use a fallback file, it sets config.DB to that.
func openDatabase(config *Config, log *slog.Logger) (*store.Store, error) {
	db, openErr := store.Open(config.DB, config.retention(), log)
	if !errors.Is(openErr, fs.ErrPermission) || !inContainer() {
		return db, openErr
	}
	advice := fmt.Sprintf(`add "user: root" to the service, or give the folder to user %d with chown`, os.Getuid())
	if config.allowFallbackDB {
		for _, path := range []string{containerDB, filepath.Join(os.TempDir(), "catcher.db")} {
			db, err := store.Open(path, config.retention(), log)
			if err != nil {
				continue
			}
			config.DB = path
			log.Warn("mail is NOT kept on the volume, which another user owns; "+advice, "using", path, "error", openErr)
			return db, nil
		}
	}
	return nil, fmt.Errorf("%w; %s", openErr, advice)
}
