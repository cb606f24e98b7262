package guard

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"

	"github.com/catcher-mail/catcher/internal/problem"
)

// Login reports whether the credentials are valid.
type Login func(user, password string) bool

// Password returns a Login that accepts one user and password. It compares in constant time.
func Password(user, password string) Login {
	want := sha256.Sum256([]byte(user + "\x00" + password))
	return func(user, password string) bool {
		got := sha256.Sum256([]byte(user + "\x00" + password))
		return subtle.ConstantTimeCompare(got[:], want[:]) == 1
	}
}

func (g *guard) isLoggedIn(r *http.Request, path string) bool {
	login, found := g.RouteLogins[r.Method+" "+path]
	if !found {
		login = g.Login
	}
	if login == nil {
		return true
	}
	user, password, ok := r.BasicAuth()
	return ok && login(user, password)
}

func askForLogin(w http.ResponseWriter) {
	w.Header().Set("WWW-Authenticate", `Basic realm="catcher", charset="UTF-8"`)
	problem.New(http.StatusUnauthorized, "unauthorized",
		"Log in with the user and password of --auth, as HTTP Basic credentials.").Write(w)
}
