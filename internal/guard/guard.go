// Package guard stands once around all HTTP routes. Mail holds reset links and login codes, and catcher runs beside a
// browser, so any web page may try to reach it.
package guard

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/refusal"
)

// Options are the guard's settings.
type Options struct {
	AllowedHosts   []string // public names to answer to: "mail.example.com", "*.example.com" or "*"
	AllowedOrigins []string // pages that may call us from a browser: "http://localhost:3000", a host, or "*"
	BasePath       string   // "" or "/prefix"
	MaxBody        int64
	// Login checks Basic credentials. With none, no login is asked for.
	Login func(user, password string) bool
	// OwnLogins replace Login for single routes, such as "POST /api/v1/send". A nil one asks for no login.
	OwnLogins map[string]func(user, password string) bool
}

// healthPaths need no login, and answer outside the base path too, so that a probe needs no settings.
var healthPaths = []string{"/healthz", "/readyz", "/livez"}

// New wraps the routes, which see paths without the base path.
func New(routes http.Handler, options Options) http.Handler {
	stripped := http.StripPrefix(options.BasePath, routes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		if refused := cmp.Or(options.checkHost(r), options.checkOrigin(w, r)); refused != nil {
			refused.Write(w)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, options.MaxBody)
		options.dropExtraSlash(r.URL)
		path, inside := strings.CutPrefix(r.URL.Path, options.BasePath+"/")
		switch {
		case r.Method == http.MethodOptions && w.Header().Get("Access-Control-Allow-Origin") != "":
			allowPreflight(w, r)
		case slices.Contains(healthPaths, r.URL.Path):
			routes.ServeHTTP(w, r)
		case r.URL.Path == "/" && !inside || r.URL.Path == options.BasePath:
			http.Redirect(w, r, options.BasePath+"/", http.StatusFound)
		case !inside:
			refusal.NotFound("unknown_route", "All routes are under %s/ (--base-path).", options.BasePath).Write(w)
		case !slices.Contains(healthPaths, "/"+path) && !options.loggedIn(r, "/"+path):
			w.Header().Set("WWW-Authenticate", `Basic realm="catcher", charset="UTF-8"`)
			refusal.New(http.StatusUnauthorized, "unauthorized", "Log in with the user and password of --auth, as HTTP Basic credentials.").Write(w)
		default:
			stripped.ServeHTTP(w, r)
		}
	})
}

// dropExtraSlash mends the path of a client that joins "http://host/" and "/view", as cypress-mailpit does. ServeMux
// would redirect it out of the base path, and not every client follows.
func (o Options) dropExtraSlash(u *url.URL) {
	for _, path := range []*string{&u.Path, &u.RawPath} {
		if rest, doubled := strings.CutPrefix(*path, o.BasePath+"//"); doubled {
			*path = o.BasePath + "/" + rest
		}
	}
}

func (o Options) loggedIn(r *http.Request, path string) bool {
	login, own := o.OwnLogins[r.Method+" "+path]
	if !own {
		login = o.Login
	}
	if login == nil {
		return true
	}
	user, password, ok := r.BasicAuth()
	return ok && login(user, password)
}

// Password makes a Login that takes one user and password, and takes equally long to refuse any other.
func Password(user, password string) func(user, password string) bool {
	want := sha256.Sum256([]byte(user + "\x00" + password))
	return func(user, password string) bool {
		got := sha256.Sum256([]byte(user + "\x00" + password))
		return subtle.ConstantTimeCompare(got[:], want[:]) == 1
	}
}
