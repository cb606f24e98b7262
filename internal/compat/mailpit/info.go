package mailpit

import (
	"net/http"
	"runtime"
	"time"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/problem"
)

type object = map[string]any

func (h *handlers) info(w http.ResponseWriter, _ *http.Request) error {
	tags, err := h.mails.Tags(-1)
	if err != nil {
		return err
	}
	counts := map[string]int{}
	for _, tag := range tags {
		counts[tag.Name] = tag.Count
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	path, size := h.mails.Database()
	stored, unread := h.mails.Counts()
	totals := h.mails.Stats()
	return wire.JSON(w, object{
		"Version":       h.options.Version,
		"LatestVersion": "disabled", // Mailpit's value when it does not look for updates
		"Database":      path,
		"DatabaseSize":  size,
		"Messages":      stored,
		"Unread":        unread,
		"Tags":          counts,
		"RuntimeStats": object{
			"Uptime":           int64(time.Since(h.mails.Stats().Started).Seconds()),
			"Memory":           memory.Sys - memory.HeapReleased,
			"MessagesDeleted":  totals.Deleted,
			"SMTPAccepted":     totals.Accepted,
			"SMTPAcceptedSize": totals.AcceptedBytes,
			"SMTPRejected":     totals.Refused,
			"SMTPIgnored":      0,
		},
	})
}

func (h *handlers) webUI(w http.ResponseWriter, _ *http.Request) error {
	return wire.JSON(w, object{
		"Label":               h.options.Label,
		"MessageRelay":        h.relayInfo(),
		"SpamAssassin":        h.checks.SpamServer() != "",
		"ChaosEnabled":        false,
		"DuplicatesIgnored":   false,
		"HideDeleteAllButton": false,
	})
}

func (h *handlers) ready(http.ResponseWriter, *http.Request) error {
	if err := h.mails.Health(); err != nil {
		return problem.New(http.StatusServiceUnavailable, "not_ready", "%s", problem.Logged(h.log, err).Detail)
	}
	return nil
}

func (h *handlers) live(http.ResponseWriter, *http.Request) error {
	return nil
}
