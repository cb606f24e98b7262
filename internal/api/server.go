package api

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
)

// Health answers 200 while mail can be accepted. It stands apart, so that a probe does not have the whole door built.
func Health(box *inbox.Inbox) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if err := box.Health(); err != nil {
			refused := box.Refusal(err)
			refusal.New(http.StatusServiceUnavailable, refused.Name, "%s", refused.Detail).Write(w)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"status":"ok"}`+"\n")
	})
}

// Cursor is the present place in the order of commits.
type Cursor struct {
	Cursor string       `json:"cursor"`
	Now    message.Time `json:"now" doc:"The server's clock."`
}

func (d *door) serverRoutes() {
	stream(d, operation("getHealth", "GET /healthz", "Say whether mail can be accepted"), "application/json",
		func(w http.ResponseWriter, r *http.Request, _ *struct{}) error {
			Health(d.box).ServeHTTP(w, r)
			return nil
		})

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
