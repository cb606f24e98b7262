package api

import (
	"context"
	"net/http"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
)

// Health is the answer while mail can be accepted.
type Health struct {
	Status  string `json:"status" enum:"ok"`
	Version string `json:"version"`
}

// Cursor is the present place in the order of commits.
type Cursor struct {
	Cursor string       `json:"cursor"`
	Now    message.Time `json:"now" doc:"The server's clock."`
}

func (d *door) serverRoutes() {
	route(d, operation("getHealth", "GET /healthz", "Say whether mail can be accepted"),
		func(context.Context, *struct{}) (*reply[Health], error) {
			if err := d.box.Health(); err != nil {
				refused := d.box.Refusal(err)
				return nil, refusal.New(http.StatusServiceUnavailable, refused.Name, "%s", refused.Detail)
			}
			return answer(http.StatusOK, Health{"ok", d.options.Version}, nil)
		}, http.StatusOK)

	route(d, operation("getCursor", "GET /v1/cursor", "Get the present place in the order of commits"),
		func(context.Context, *struct{}) (*reply[Cursor], error) {
			return answer(http.StatusOK, Cursor{d.box.Cursor(), message.Time{Time: time.Now()}}, nil)
		}, http.StatusOK)

	stream(d, operation("getCertificate", "GET /v1/certificate", "Download the TLS certificate of the SMTP ports"), "application/x-pem-file",
		func(w http.ResponseWriter, _ *http.Request, _ *struct{}) error {
			if d.options.Certificate == nil {
				return refusal.NotFound("no_certificate", "There is no certificate: start catcher with --starttls or --smtps.")
			}
			w.Header().Set("Content-Type", "application/x-pem-file")
			w.Header().Set("Content-Disposition", `attachment; filename="catcher.pem"`)
			_, _ = w.Write(d.options.Certificate)
			return nil
		})
}
