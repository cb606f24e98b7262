// Package mailpit serves Mailpit's API, its event socket and its /view pages.
package mailpit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/inbox"
)

// Options are the door's settings.
type Options struct {
	BasePath string // "" or "/prefix"
	Version  string
	Label    string
}

type door struct {
	box     *inbox.Inbox
	options Options
}

// Register adds the routes.
func Register(mux *http.ServeMux, box *inbox.Inbox, options Options) {
	d := &door{box, options}
	for pattern, handle := range map[string]wire.Handler{
		"GET /api/v1/messages":                 d.list,
		"PUT /api/v1/messages":                 d.setRead,
		"DELETE /api/v1/messages":              d.deleteMessages,
		"GET /api/v1/search":                   d.search,
		"DELETE /api/v1/search":                d.deleteFound,
		"GET /api/v1/message/{id}":             d.message,
		"GET /api/v1/message/{id}/headers":     d.headers,
		"GET /api/v1/message/{id}/raw":         d.raw,
		"GET /api/v1/message/{id}/part/{part}": d.part,
		"POST /api/v1/send":                    d.send,
		"GET /api/v1/tags":                     d.tags,
		"PUT /api/v1/tags":                     d.setTags,
		"PUT /api/v1/tags/{tag}":               d.renameTag,
		"DELETE /api/v1/tags/{tag}":            d.deleteTag,
		"GET /api/v1/info":                     d.info,
		"GET /api/v1/webui":                    d.webUI,
		"GET /api/events":                      d.events,
		"GET /view/{file}":                     d.view,
		"GET /readyz":                          d.ready,
		"GET /livez":                           func(http.ResponseWriter, *http.Request) error { return nil },
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				refused := box.Refusal(err)
				http.Error(w, refused.Detail, refused.Status)
			}
		})
	}
}

// done answers a write.
func done(w http.ResponseWriter, err error) error {
	if err == nil {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = io.WriteString(w, "ok") // fails only when the caller has gone
	}
	return err
}

var errNoBody = wire.BadRequest("This route needs a JSON body.")

// readJSON reads a body of exactly one JSON value. With strict, a field that into lacks is refused.
func readJSON(r *http.Request, into any, strict bool) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	if strict {
		decoder.DisallowUnknownFields()
	}
	if err = decoder.Decode(into); errors.Is(err, io.EOF) {
		return errNoBody
	} else if err != nil {
		return wire.BadRequest("The body is not the JSON that this route takes, so nothing was changed: %v.", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return wire.BadRequest("The body goes on after its JSON, so nothing was changed.")
	}
	return nil
}
