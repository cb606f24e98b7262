// Package web is the inspector: the pages in which a person reads mail, runs and refused deliveries.
package web

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"

	"github.com/a-h/templ"

	"github.com/catcher-mail/catcher/internal/checker"
	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/release"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/web/static"
	"github.com/catcher-mail/catcher/web/templates"
)

// Options are the inspector's settings.
type Options struct {
	BasePath string // "" or "/prefix"
	Version  string
	Ports    []templates.Port // where mail can be sent, the plain port first
	Relay    *Relay           // nil if mail cannot be released

	// ProvidersURL takes the request's Host, and returns the base URL for providers' SDKs, or "" if there is none.
	ProvidersURL func(host string) string
}

// Paths are the patterns to mount the handler on. It serves every path that no other handler has.
var Paths = []string{"/"}

// policy lets a page run our own script and nothing else. Mail HTML is a separate document, with another policy.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'"

// regionHeader is how the script asks for one element of a page, by its ID.
const regionHeader = "Catcher-Region"

type handlers struct {
	mails    *mail.Service
	deletes  *mail.DelayedDeletes
	faults   *fault.Service
	checks   *checker.Service
	releases *release.Service
	claims   *handoff.Claims
	runs     *handoff.Runs
	log      *slog.Logger
	options  Options
	assets   *static.Files
}

// New returns the handler for Paths.
func New(services *service.Set, options Options) http.Handler {
	h := &handlers{mails: services.Mail, deletes: services.DelayedDeletes, faults: services.Faults, checks: services.Checks, releases: services.Releases, claims: services.Claims, runs: services.Runs, log: services.Log, options: options, assets: static.New()}
	mux := http.NewServeMux()
	routes := map[string]func(http.ResponseWriter, *http.Request) error{
		"GET /{$}":                        h.home,
		"GET /messages/{id}":              h.message,
		"GET /messages/{id}/frame":        h.frame,
		"GET /messages/{id}/release":      h.releaseDialog,
		"GET /messages/{id}/parts/{part}": h.part,
		"GET /messages/{id}/text":         h.wholeText,
		"GET /messages/{id}/html":         h.wholeHTML,
		"POST /messages/{id}/check/links": h.checkLinks,
		"POST /messages/{id}/check/spam":  h.checkSpam,
		"GET /runs":                       h.listRuns,
		"GET /runs/{run}":                 h.run,
		"GET /refused":                    h.refused,
		"GET /setup":                      h.setup,
		"GET /live":                       h.live,
		"POST /mail/{action}":             h.change,
		"POST /messages/{id}/delete":      h.deleteLater,
		"POST /messages/{id}/undelete":    h.undoDelete,
		"GET /neighbour":                  h.neighbour,
		"GET /search":                     h.redirectSearch,
		"GET /tags":                       h.tags,
		"POST /import":                    h.importFile,
		"POST /sample":                    h.sendSample,
		"/":                               notFound,
	}
	for pattern, handle := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				h.fail(w, r, err)
			}
		})
	}
	mux.Handle("GET /static/{version}/{name}", h.assets)
	return mux
}

func notFound(_ http.ResponseWriter, r *http.Request) error {
	return problem.NotFound("unknown_route", "There is no page at %.200q.", r.URL.Path)
}

// fail responds to a GET with an error page, and to any other request with a JSON problem.
func (h *handlers) fail(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() != nil {
		return // the script cancels a search as soon as the next key is typed
	}
	answer := problem.Logged(h.log, err)
	if r.Method != http.MethodGet {
		answer.Write(w)
		return
	}
	page := h.page(r, "", answer.Title)
	if err := h.show(w, r, answer.Status, page, templates.Problem(page.Location, answer)); err != nil {
		answer.Write(w)
	}
}

func (h *handlers) location(r *http.Request) templates.Location {
	query := r.URL.Query()
	return templates.Location{
		Base:    h.options.BasePath,
		Search:  query.Get("q"),
		Before:  query.Get("before"),
		Message: r.PathValue("id"),
		Tab:     query.Get("tab"),
	}
}

func (h *handlers) page(r *http.Request, section templates.Section, title string) templates.Page {
	_, unread := h.listedCounts()
	return templates.Page{
		Location: h.location(r),
		Section:  section,
		Title:    title,
		Unread:   unread,
		Faults:   len(h.faults.Rules()),
		Static:   h.options.BasePath + "/static/" + h.assets.Version() + "/",
		Version:  h.options.Version,
	}
}

// show renders content as a whole page or, if the script asked for a region, as only the pane.
func (h *handlers) show(
	w http.ResponseWriter, r *http.Request, status int, page templates.Page, content templ.Component,
) error {
	if r.Header.Get(regionHeader) != "" {
		return render(w, r, status, templates.Pane(page, content))
	}
	return render(w, r, status, templates.Layout(page, content))
}

func render(w http.ResponseWriter, r *http.Request, status int, component templ.Component) error {
	var page bytes.Buffer
	if err := component.Render(r.Context(), &page); err != nil {
		return err
	}
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", policy)
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-DNS-Prefetch-Control", "off") // pages hold links from mail
	header.Set("Vary", regionHeader)
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // fails only when the browser has disconnected
	return nil
}

func writeJSON(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(value)
}
