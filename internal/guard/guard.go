// Package guard is the middleware around all HTTP routes. Mail holds reset links and login codes, and catcher runs
// beside a browser, so any web page may try to reach it.
package guard

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/problem"
)

// Options are the guard's settings.
type Options struct {
	AllowedHosts   []string // public names to answer to: "mail.example.com", "*.example.com" or "*"
	AllowedOrigins []string // pages that may call catcher from a browser: "http://localhost:3000", a host, or "*"
	BasePath       string   // "" or "/prefix"
	MaxBody        int64
	// Login checks Basic credentials. If it is nil, no login is required.
	Login Login
	// RouteLogins replace Login for single routes, such as "POST /api/v1/send". A nil entry requires no login.
	RouteLogins map[string]Login
}

// healthPaths need no login, and answer outside the base path too, so that a probe needs no settings.
var healthPaths = []string{"/healthz", "/readyz", "/livez"}

type guard struct {
	Options
	routes http.Handler
}

// New wraps the routes, which see paths without the base path.
func New(routes http.Handler, options Options) http.Handler {
	return &guard{Options: options, routes: routes}
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	if refused := g.checkHost(r); refused != nil {
		refused.Write(w)
		return
	}
	if refused := g.checkOrigin(w, r); refused != nil {
		refused.Write(w)
		return
	}
	if isAllowedPreflight(w, r) {
		answerPreflight(w, r)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, g.MaxBody)
	g.removeDoubledSlash(r.URL)

	path := r.URL.Path
	switch {
	case slices.Contains(healthPaths, path):
		g.routes.ServeHTTP(w, r)
	case strings.HasPrefix(path, g.BasePath+"/"):
		g.serveUnderBasePath(w, r)
	case path == "/" || path == g.BasePath:
		home := url.URL{Path: g.BasePath + "/", RawQuery: r.URL.RawQuery}
		http.Redirect(w, r, home.String(), http.StatusFound)
	default:
		problem.NotFound("unknown_route", "All routes are under %s/ (--base-path).", g.BasePath).Write(w)
	}
}

func (g *guard) serveUnderBasePath(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimPrefix(r.URL.Path, g.BasePath)
	if !slices.Contains(healthPaths, path) && !g.isLoggedIn(r, path) {
		askForLogin(w)
		return
	}
	http.StripPrefix(g.BasePath, g.routes).ServeHTTP(w, r)
}

// removeDoubledSlash fixes the path of a client that joins "http://host/" and "/view", as cypress-mailpit does.
// ServeMux would redirect it out of the base path, and not every client follows redirects.
func (g *guard) removeDoubledSlash(u *url.URL) {
	fix := func(path string) string {
		if rest, isDoubled := strings.CutPrefix(path, g.BasePath+"//"); isDoubled {
			return g.BasePath + "/" + rest
		}
		return path
	}
	u.Path = fix(u.Path)
	u.RawPath = fix(u.RawPath)
}
