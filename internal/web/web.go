// Package web is the inspector: the pages in which a person reads mail, runs and refused deliveries.
package web

import (
	"bytes"
	"net/http"

	"github.com/a-h/templ"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/web/static"
	"github.com/catcher-mail/catcher/web/templates"
)

// Options are the door's settings.
type Options struct {
	BasePath   string // "" or "/prefix"
	Version    string
	Ports      []templates.Port // where mail can be sent, the plain port first
	CanRelease bool             // whether the JSON API has a server to release mail to
}

// Paths are the patterns to mount the door on. It answers whatever no other door does.
var Paths = []string{"/"}

// policy lets a page run our own script and nothing else. Mail HTML is a document of its own, with another policy.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'"

// regionHeader is how the script asks for one element of a page, by its ID.
const regionHeader = "Catcher-Region"

type door struct {
	box     *inbox.Inbox
	options Options
	assets  *static.Files
}

// New makes the handler for Paths.
func New(box *inbox.Inbox, options Options) http.Handler {
	d := &door{box: box, options: options, assets: static.New()}
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(http.ResponseWriter, *http.Request) error{
		"GET /{$}":                        d.home,
		"GET /messages/{id}":              d.message,
		"GET /messages/{id}/frame":        d.frame,
		"POST /messages/{id}/check/links": d.checkLinks,
		"POST /messages/{id}/check/spam":  d.checkSpam,
		"GET /runs":                       d.runs,
		"GET /runs/{run}":                 d.run,
		"GET /refused":                    d.refused,
		"GET /setup":                      d.setup,
		"GET /live":                       d.live,
		"POST /mail/{action}":             d.change,
		"POST /sample":                    d.sendSample,
		"/":                               notFound,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				d.fail(w, r, err)
			}
		})
	}
	mux.Handle("GET /static/{version}/{name}", d.assets)
	return mux
}

func notFound(_ http.ResponseWriter, r *http.Request) error {
	return refusal.NotFound("unknown_route", "There is no page at %.200q.", r.URL.Path)
}

// fail answers a page's request with a page, and any other as the JSON API would.
func (d *door) fail(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() != nil {
		return // the script drops a search as soon as the next key is typed
	}
	refused := d.box.Refusal(err)
	if r.Method != http.MethodGet || d.show(w, r, refused.Status, d.page(r, "", refused.Title), templates.Problem(d.place(r), refused)) != nil {
		refused.Write(w)
	}
}

func (d *door) place(r *http.Request) templates.Place {
	query := r.URL.Query()
	return templates.Place{
		Base: d.options.BasePath, Search: query.Get("q"), Before: query.Get("before"), Message: r.PathValue("id"), Tab: query.Get("tab"),
	}
}

func (d *door) page(r *http.Request, section templates.Section, title string) templates.Page {
	_, unread := d.box.Counts()
	return templates.Page{
		Place: d.place(r), Section: section, Title: title, Unread: unread, Faults: len(d.box.Faults()),
		Static: d.options.BasePath + "/static/" + d.assets.Version() + "/", Version: d.options.Version,
	}
}

// show sends a pane: alone to the script, and otherwise in its page.
func (d *door) show(w http.ResponseWriter, r *http.Request, status int, page templates.Page, content templ.Component) error {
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
	_, _ = page.WriteTo(w) // fails only when the browser has gone
	return nil
}
