package guard

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/problem"
)

// checkOrigin refuses requests from another site's page, and sets the CORS headers for an allowed one. Programs send no
// Origin, so they pass.
func (g *guard) checkOrigin(w http.ResponseWriter, r *http.Request) *problem.Error {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return nil
	}
	page, err := url.Parse(strings.ToLower(origin))
	isValid := err == nil && page.Host != ""
	if isValid && g.isOwnPage(page, r) {
		return nil
	}
	if isValid && g.isAllowedOrigin(page) {
		w.Header().Set("Access-Control-Allow-Origin", origin)
		w.Header().Set("Vary", "Origin")
		return nil
	}
	return problem.New(http.StatusForbidden, "origin_not_allowed",
		"Pages from %.200q may not call catcher. If it is yours, add it to --allowed-origins; "+
			"behind a proxy, pass on the Host header.", origin)
}

func (g *guard) isAllowedOrigin(page *url.URL) bool {
	return slices.ContainsFunc(g.AllowedOrigins, func(allowed string) bool {
		allowed = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(allowed)), "/")
		return allowed == page.String() || allowed == page.Host || matchesHost(allowed, page.Hostname())
	})
}

// isOwnPage reports whether catcher served the page, directly or through a proxy. A page cannot set these headers.
func (g *guard) isOwnPage(page *url.URL, r *http.Request) bool {
	if strings.EqualFold(page.Host, r.Host) || r.Header.Get("Sec-Fetch-Site") == "same-origin" {
		return true
	}
	forwardedHost, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ",")
	if strings.EqualFold(page.Host, forwardedHost) {
		return true
	}
	// nginx's usual "Host $host" drops the port.
	isProxied := g.BasePath != "" || r.Header.Get("X-Forwarded-For") != "" || r.Header.Get("X-Real-Ip") != ""
	if isProxied && strings.EqualFold(page.Hostname(), r.Host) {
		return true
	}
	// A public name in --allowed-hosts is catcher's, on the default port or on the one listed with it.
	if isPrivate(page.Hostname()) {
		return false
	}
	return slices.ContainsFunc(g.AllowedHosts, func(allowed string) bool {
		return strings.EqualFold(allowed, page.Host)
	})
}

// isAllowedPreflight reports whether this is a CORS preflight from an origin that checkOrigin has allowed.
func isAllowedPreflight(w http.ResponseWriter, r *http.Request) bool {
	return r.Method == http.MethodOptions && w.Header().Get("Access-Control-Allow-Origin") != ""
}

func answerPreflight(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
	w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	w.WriteHeader(http.StatusNoContent)
}
