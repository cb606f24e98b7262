package guard

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/refusal"
)

// checkOrigin refuses requests that another site's page makes. Programs send no Origin, and pass.
func (o Options) checkOrigin(w http.ResponseWriter, r *http.Request) *refusal.Error {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return nil
	}
	if page, err := url.Parse(strings.ToLower(origin)); err == nil && page.Host != "" {
		if o.isOwn(page, r) {
			return nil
		}
		if slices.ContainsFunc(o.AllowedOrigins, func(allowed string) bool {
			allowed = strings.TrimSuffix(strings.ToLower(allowed), "/")
			return allowed == page.String() || allowed == page.Host || covers(allowed, page.Hostname())
		}) {
			w.Header().Set("Access-Control-Allow-Origin", origin)
			w.Header().Set("Vary", "Origin")
			return nil
		}
	}
	return refusal.New(http.StatusForbidden, "origin_not_allowed",
		"Pages from %.200q may not call catcher. If it is yours, add it to --allowed-origins; behind a proxy, pass on the Host header.", origin)
}

// isOwn reports whether the page is one of ours, also as seen through a proxy. No page can set the headers read here.
func (o Options) isOwn(page *url.URL, r *http.Request) bool {
	if strings.EqualFold(page.Host, r.Host) || r.Header.Get("Sec-Fetch-Site") == "same-origin" {
		return true
	}
	if forwarded, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ","); strings.EqualFold(page.Host, forwarded) {
		return true
	}
	// nginx's usual "Host $host" drops the port.
	proxied := o.BasePath != "" || r.Header.Get("X-Forwarded-For") != "" || r.Header.Get("X-Real-Ip") != ""
	if proxied && strings.EqualFold(page.Hostname(), r.Host) {
		return true
	}
	// A public name that we were given is ours on its usual port, or on the one given with it.
	return !isPrivate(page.Hostname()) && slices.ContainsFunc(o.AllowedHosts, func(allowed string) bool { return strings.EqualFold(allowed, page.Host) })
}

func allowPreflight(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
	w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	w.WriteHeader(http.StatusNoContent)
}
