// Package mailpit serves Mailpit's API, its event socket and its /view pages.
package mailpit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"

	"github.com/catcher-mail/catcher/internal/checker"
	"github.com/catcher-mail/catcher/internal/compat/legacy"
	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/relay"
	"github.com/catcher-mail/catcher/internal/service"
)

// Options are the handlers' settings.
type Options struct {
	BasePath  string // "" or "/prefix"
	Version   string
	Label     string
	StartedAs legacy.Program
	Relay     *relay.Relay // nil if there is none
}

type handlers struct {
	mails   *mail.Service
	checks  *checker.Service
	log     *slog.Logger
	options Options
}

// Register adds the routes.
func Register(mux *http.ServeMux, services *service.Set, options Options) {
	h := &handlers{mails: services.Mail, checks: services.Checks, log: services.Log, options: options}
	routes := map[string]wire.Handler{
		"PUT /api/v1/messages":                 h.setRead,
		"DELETE /api/v1/messages":              h.deleteMessages,
		"GET /api/v1/search":                   h.search,
		"DELETE /api/v1/search":                h.deleteMatching,
		"GET /api/v1/message/{id}":             h.message,
		"GET /api/v1/message/{id}/headers":     h.headers,
		"GET /api/v1/message/{id}/raw":         h.raw,
		"GET /api/v1/message/{id}/part/{part}": h.part,
		"POST /api/v1/message/{id}/release":    h.release,
		"GET /api/v1/message/{id}/html-check":  h.htmlCheck,
		"GET /api/v1/message/{id}/link-check":  h.linkCheck,
		"GET /api/v1/message/{id}/sa-check":    h.spamCheck,
		"POST /api/v1/send":                    h.send,
		"GET /api/v1/tags":                     h.tags,
		"PUT /api/v1/tags":                     h.setTags,
		"PUT /api/v1/tags/{tag}":               h.renameTag,
		"DELETE /api/v1/tags/{tag}":            h.deleteTag,
		"GET /api/v1/info":                     h.info,
		"GET /api/v1/webui":                    h.webUI,
		"GET /api/events":                      h.events,
		"GET /view/{file}":                     h.view,
		"GET /readyz":                          h.ready,
		"GET /livez":                           h.live,
	}
	if options.StartedAs != legacy.MailHog {
		routes["GET /api/v1/messages"] = h.list // otherwise it is MailHog's route
	}
	for pattern, handle := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				answer := problem.Logged(services.Log, err)
				http.Error(w, answer.Detail, answer.Status)
			}
		})
	}
}

// writeOK is Mailpit's response to a successful change.
func writeOK(w http.ResponseWriter) error {
	w.Header().Set("Content-Type", "text/plain")
	_, _ = io.WriteString(w, "ok") // fails only when the client has disconnected
	return nil
}

var errNoBody = wire.BadRequest("This route needs a JSON body.")

// readJSON reads a body of exactly one JSON value. With strict, an unknown field is an error.
func readJSON(r *http.Request, into any, strict bool) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	if string(bytes.TrimSpace(body)) == "[]" {
		body = []byte("{}") // PHP encodes an empty object as []
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	if strict {
		decoder.DisallowUnknownFields()
	}
	err = decoder.Decode(into)
	if errors.Is(err, io.EOF) {
		return errNoBody
	}
	if err != nil {
		return wire.BadRequest("The body is not the JSON that this route takes, so nothing was changed: %v.", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return wire.BadRequest("The body has more text after its JSON, so nothing was changed.")
	}
	return nil
}
