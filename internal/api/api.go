// Package api serves the JSON API. The OpenAPI document is generated from the same typed handlers.
package api

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/service"
)

// Options are the API's settings.
type Options struct {
	BasePath    string // "" or "/prefix"; the guard strips it from requests, and we add it to the URLs in responses
	Version     string
	Certificate []byte   // the TLS certificate as PEM, if any port uses TLS
	Release     Releaser // nil without a relay
	Providers   Providers
}

// Paths are the patterns to mount the handler on.
var Paths = []string{"/v1/", "/openapi.json"}

// handler checks what all requests have in common, and passes them to the routes.
type handler struct {
	mux *http.ServeMux
}

// New returns the handler for Paths.
func New(services *service.Set, options Options) http.Handler {
	h := &handler{mux: http.NewServeMux()}
	routes := router{api: humago.New(h.mux, humaConfig(options)), log: services.Log}

	serverHandlers{mails: services.Mail, log: services.Log, certificate: options.Certificate}.register(routes)
	messageHandlers{mails: services.Mail, inboxes: services.Inboxes, basePath: options.BasePath}.register(routes)
	contentHandlers{mails: services.Mail}.register(routes)
	eventHandlers{mails: services.Mail, inboxes: services.Inboxes}.register(routes)
	inboxHandlers{inboxes: services.Inboxes}.register(routes)
	claimHandlers{claims: services.Claims, basePath: options.BasePath}.register(routes)
	runHandlers{runs: services.Runs, basePath: options.BasePath}.register(routes)
	faultHandlers{faults: services.Faults, inboxes: services.Inboxes}.register(routes)
	checkHandlers{checks: services.Checks}.register(routes)
	releaseHandlers{release: options.Release}.register(routes)
	backupHandlers{backups: services.Backups}.register(routes)
	providerHandlers{providers: options.Providers}.register(routes)
	h.mux.HandleFunc("/", h.noRoute)
	return h
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if answer := checkQuery(r); answer != nil {
		answer.Write(w)
		return
	}
	if r.Method == http.MethodDelete && r.URL.Path == "/v1/messages" && r.ContentLength > int64(len("{}")) {
		problem.Invalid("unexpected_body",
			"This route takes its filter in the query string; a body would be ignored.").Write(w)
		return
	}
	// By default, curl -d labels JSON as a form and fetch labels it as text. The Origin check keeps other sites out.
	contentType := r.Header.Get("Content-Type")
	if strings.HasPrefix(contentType, "application/x-www-form-urlencoded") || strings.HasPrefix(contentType, "text/plain") {
		r.Header.Del("Content-Type")
	}
	h.mux.ServeHTTP(w, r)
}

// checkQuery rejects parameters that would otherwise be dropped silently, which would widen a filter.
func checkQuery(r *http.Request) *problem.Error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return problem.New(http.StatusBadRequest, "bad_query",
			"The query string cannot be read (%v): percent-encode its values.", err)
	}
	for name, values := range query {
		if len(values) > 1 {
			return problem.Invalid("repeated_parameter",
				"The parameter %.60q appears %d times; pass it once.", name, len(values))
		}
	}
	if r.Method == http.MethodPost { // its query is no filter
		return nil
	}
	for _, name := range []string{"inbox", "run", "to"} {
		if query.Has(name) && isBlank(query.Get(name)) {
			return problem.Invalid("bad_value", "%s.", emptyValue(name))
		}
	}
	return nil
}

// noRoute responds 405 if the path has a route for another method, and 404 otherwise.
func (h *handler) noRoute(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete} {
		_, pattern := h.mux.Handler(&http.Request{Method: method, URL: r.URL, Host: r.Host})
		if pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		problem.NotFound("unknown_route", "There is no route %.200q; /openapi.json lists them all.", r.URL.Path).Write(w)
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	problem.New(http.StatusMethodNotAllowed, "wrong_method",
		"This route takes %s, not %s.", strings.Join(allowed, " or "), r.Method).Write(w)
}
