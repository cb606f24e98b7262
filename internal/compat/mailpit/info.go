package mailpit

import (
	"net/http"
	"runtime"
	"time"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/refusal"
)

type object = map[string]any

func (d *door) info(w http.ResponseWriter, _ *http.Request) error {
	tags, err := d.box.Tags(-1)
	if err != nil {
		return err
	}
	counts := map[string]int{}
	for _, tag := range tags {
		counts[tag.Name] = tag.Count
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	path, size := d.box.Database()
	stored, unread := d.box.Counts()
	totals := d.box.Totals()
	return wire.JSON(w, object{
		"Version": d.options.Version, "LatestVersion": "disabled", // Mailpit's word when it does not look for updates
		"Database": path, "DatabaseSize": size, "Messages": stored, "Unread": unread, "Tags": counts,
		"RuntimeStats": object{
			"Uptime": int64(time.Since(d.box.Started()).Seconds()), "Memory": memory.Sys - memory.HeapReleased,
			"MessagesDeleted": totals.Deleted, "SMTPAccepted": totals.Accepted, "SMTPAcceptedSize": totals.AcceptedBytes,
			"SMTPRejected": totals.Refused, "SMTPIgnored": 0,
		},
	})
}

func (d *door) webUI(w http.ResponseWriter, _ *http.Request) error {
	return wire.JSON(w, object{
		"Label": d.options.Label, "MessageRelay": object{"Enabled": false},
		"SpamAssassin": false, "ChaosEnabled": false, "DuplicatesIgnored": false, "HideDeleteAllButton": false,
	})
}

func (d *door) ready(http.ResponseWriter, *http.Request) error {
	if err := d.box.Health(); err != nil {
		return refusal.New(http.StatusServiceUnavailable, "not_ready", "%s", d.box.Refusal(err).Detail)
	}
	return nil
}
