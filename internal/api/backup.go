package api

import (
	"io"
	"net/http"
	"strconv"

	"github.com/catcher-mail/catcher/internal/service"
)

const sqliteMediaType = "application/vnd.sqlite3"

type backupHandlers struct {
	backups service.Backups
}

func (h backupHandlers) register(r router) {
	op := operation("getBackup", "GET /v1/backup", "Download a consistent copy of the database; it holds every mail's secrets")
	rawRoute(r, op, sqliteMediaType, h.download)
}

func (h backupHandlers) download(w http.ResponseWriter, r *http.Request, _ *noInput) error {
	backup, err := h.backups.Create(r.Context())
	if err != nil {
		return err
	}
	defer backup.Close()
	w.Header().Set("Content-Type", sqliteMediaType)
	w.Header().Set("Content-Disposition", `attachment; filename="catcher.db"`)
	w.Header().Set("Content-Length", strconv.FormatInt(backup.Size, 10))
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.Copy(w, backup) // after a failure the client sees a body shorter than its Content-Length
	return nil
}
