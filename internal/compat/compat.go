// Package compat serves the APIs of Mailpit and MailHog, for tests that were written against them. Their loose
// behaviour, such as matching part of an address or marking mail read on a fetch, exists only here.
package compat

import (
	"fmt"
	"net/http"

	"github.com/catcher-mail/catcher/internal/compat/mailhog"
	"github.com/catcher-mail/catcher/internal/compat/mailpit"
	"github.com/catcher-mail/catcher/internal/service"
)

// Paths are the patterns to mount the handler on.
var Paths = []string{"/api/", "/view/", "/readyz", "/livez"}

// Options are the handler's settings.
type Options = mailpit.Options

// notImplemented maps the Mailpit and MailHog routes that catcher leaves out to what to use instead.
var notImplemented = map[string]string{
	"/api/v2/outgoing-smtp": "catcher releases mail only through the server that --relay names.",

	"/api/v1/message/{id}/part/{part}/thumb": "catcher makes no thumbnails; drop /thumb to get the image itself.",

	"/api/v1/chaos":  "catcher does not serve chaos; POST /v1/faults makes SMTP fail for one test's mail.",
	"/api/v1/events": "catcher does not serve this stream; use the WebSocket at /api/v2/websocket.",
}

// New returns the handler for Paths.
func New(services *service.Set, options Options) http.Handler {
	mux := http.NewServeMux()
	mailpit.Register(mux, services, options)
	mailhog.Register(mux, services, mailhog.Options{StartedAs: options.StartedAs, Relay: options.Relay})
	for pattern, advice := range notImplemented {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, advice, http.StatusNotImplemented)
		})
	}
	// cypress-mailhog takes a 404 to mean that Jim is off.
	mux.HandleFunc("/api/v2/jim", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "catcher has no Jim; POST /v1/faults makes SMTP fail for one test's mail.", http.StatusNotFound)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodOptions {
			return // Mailpit and MailHog answer 200
		}
		text := fmt.Sprintf(
			"catcher does not serve %s %.200q; docs/switching.md lists the Mailpit and MailHog routes that it serves.",
			r.Method, r.URL.Path)
		http.Error(w, text, http.StatusNotFound)
	})
	return mux
}
