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

// Health responds 200 while mail can be accepted. It is separate from New, so that a probe does not build the API.
func Health(box *inbox.Inbox) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if err := box.Health(); err != nil {
			problem := box.Refusal(err)
			refusal.New(http.StatusServiceUnavailable, problem.Name, "%s", problem.Detail).Write(w)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"status":"ok"}`+"\n")
	})
}

// Cursor is the current position in the order of commits.
type Cursor struct {
	Cursor string       `json:"cursor"`
	Now    message.Time `json:"now" doc:"The server's clock."`
}

// serverHandlers describe the server itself.
type serverHandlers struct {
	box         *inbox.Inbox
	certificate []byte
}

func (h serverHandlers) register(r router) {
	op := operation("getHealth", "GET /healthz", "Check whether mail can be accepted")
	rawRoute(r, op, "application/json", h.health)

	op = operation("getCursor", "GET /v1/cursor", "Get the current cursor, to pass as after")
	route(r, op, h.cursor, http.StatusOK)

	op = operation("getCertificate", "GET /v1/certificate", "Download the TLS certificate")
	rawRoute(r, op, "application/x-pem-file", h.downloadCertificate)
}

func (h serverHandlers) health(w http.ResponseWriter, r *http.Request, _ *noInput) error {
	Health(h.box).ServeHTTP(w, r)
	return nil
}

func (h serverHandlers) cursor(context.Context, *noInput) (*response[Cursor], error) {
	cursor := Cursor{Cursor: h.box.Cursor(), Now: message.Time{Time: time.Now()}}
	return respond(http.StatusOK, cursor), nil
}

func (h serverHandlers) downloadCertificate(w http.ResponseWriter, _ *http.Request, _ *noInput) error {
	if h.certificate == nil {
		return refusal.NotFound("no_certificate", "No port uses TLS: start catcher with --starttls, --smtps or --https.")
	}
	w.Header().Set("Content-Type", "application/x-pem-file")
	w.Header().Set("Content-Disposition", `attachment; filename="catcher.pem"`)
	_, _ = w.Write(h.certificate) // fails only when the client has disconnected
	return nil
}
