// Package compat is the door for tests that were written against Mailpit or MailHog. Their loose habits, such as
// matching part of an address or marking mail read on a fetch, are kept here and nowhere else.
package compat

import (
	"fmt"
	"net/http"

	"github.com/catcher-mail/catcher/internal/compat/mailhog"
	"github.com/catcher-mail/catcher/internal/compat/mailpit"
	"github.com/catcher-mail/catcher/internal/inbox"
)

// Paths are the patterns to mount the door on.
var Paths = []string{"/api/", "/view/", "/readyz", "/livez"}

// Options are the door's settings.
type Options = mailpit.Options

// unserved are the peers' routes that we know and leave out, each with what to use in its place.
var unserved = map[string]string{
	"/api/v1/message/{id}/release":           "catcher does not release mail through this API.",
	"/api/v1/messages/{id}/release":          "catcher does not release mail through this API.",
	"/api/v2/outgoing-smtp":                  "catcher does not release mail through this API.",
	"/api/v1/message/{id}/html-check":        "catcher does not serve html-check; see GET /v1/messages/{id}/checks.",
	"/api/v1/message/{id}/link-check":        "catcher does not serve link-check; see GET /v1/messages/{id}/checks.",
	"/api/v1/message/{id}/sa-check":          "catcher does not run SpamAssassin; see GET /v1/messages/{id}/checks.",
	"/api/v1/message/{id}/part/{part}/thumb": "catcher makes no thumbnails; drop /thumb to get the image itself.",
	"/api/v1/chaos":                          "catcher does not serve chaos; POST /v1/faults makes SMTP fail for one test's mail.",
	"/api/v1/events":                         "catcher does not serve this stream; use the WebSocket at /api/v2/websocket.",
}

// New makes the handler for Paths.
func New(box *inbox.Inbox, options Options) http.Handler {
	mux := http.NewServeMux()
	mailpit.Register(mux, box, options)
	mailhog.Register(mux, box)
	for pattern, why := range unserved {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, why, http.StatusNotImplemented) })
	}
	// cypress-mailhog takes a 404 to mean that Jim is off.
	mux.HandleFunc("/api/v2/jim", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "catcher has no Jim; POST /v1/faults makes SMTP fail for one test's mail.", http.StatusNotFound)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprintf("catcher does not serve %s %.200q; docs/switching.md lists Mailpit's and MailHog's routes that it does.",
			r.Method, r.URL.Path), http.StatusNotFound)
	})
	return mux
}
