package api

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
)

// HealthStatus says that mail can be accepted.
type HealthStatus struct {
	Status string `json:"status" enum:"ok"`
}

// Health responds 200 while mail can be accepted. It is separate from New, so that a probe does not build the API.
func Health(mails *mail.Service, log *slog.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if answer := checkHealth(mails, log); answer != nil {
			answer.Write(w)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"status":"ok"}`+"\n")
	})
}

func checkHealth(mails *mail.Service, log *slog.Logger) *problem.Error {
	err := mails.Health()
	if err == nil {
		return nil
	}
	answer := problem.Logged(log, err)
	return problem.New(http.StatusServiceUnavailable, answer.Name, "%s", answer.Detail)
}

// Cursor is the current position in the order of commits.
type Cursor struct {
	Cursor string       `json:"cursor"`
	Now    message.Time `json:"now" doc:"The server's clock."`
}

// serverHandlers describe the server itself.
type serverHandlers struct {
	mails       *mail.Service
	log         *slog.Logger
	certificate []byte
}

func (h serverHandlers) register(r router) {
	op := operation("getHealth", "GET /healthz", "Check whether mail can be accepted")
	route(r, op, h.health, http.StatusOK)

	op = operation("getCursor", "GET /v1/cursor", "Get the current cursor, to pass as after")
	route(r, op, h.cursor, http.StatusOK)

	op = operation("getCertificate", "GET /v1/certificate", "Download the TLS certificate")
	rawRoute(r, op, "application/x-pem-file", h.downloadCertificate)
}

func (h serverHandlers) health(context.Context, *noInput) (*response[HealthStatus], error) {
	if answer := checkHealth(h.mails, h.log); answer != nil {
		return nil, answer
	}
	return respond(http.StatusOK, HealthStatus{Status: "ok"}), nil
}

func (h serverHandlers) cursor(context.Context, *noInput) (*response[Cursor], error) {
	cursor := Cursor{Cursor: h.mails.Cursor(), Now: message.Time{Time: time.Now()}}
	return respond(http.StatusOK, cursor), nil
}

func (h serverHandlers) downloadCertificate(w http.ResponseWriter, _ *http.Request, _ *noInput) error {
	if h.certificate == nil {
		return problem.NotFound("no_certificate", "No port uses TLS: start catcher with --starttls, --smtps, --https or --providers-tls.")
	}
	w.Header().Set("Content-Type", "application/x-pem-file")
	w.Header().Set("Content-Disposition", `attachment; filename="catcher.pem"`)
	_, _ = w.Write(h.certificate) // fails only when the client has disconnected
	return nil
}
