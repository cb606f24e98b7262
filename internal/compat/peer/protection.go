package peer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/tg123/go-htpasswd"
)

// Protection is the login and the TLS that one port was asked to have.
type Protection struct {
	Users, UserFile Value // user:password entries, with white space between; the file wins
	Cert, Key       Value // files, or "sans:name,name" for a generated certificate
}

// HasUsers reports whether a login was asked for.
func (p Protection) HasUsers() bool { return p.Users.Text != "" || p.UserFile.Text != "" }

// HasTLS reports whether TLS was asked for.
func (p Protection) HasTLS() bool { return p.Cert.Text != "" || p.Key.Text != "" }

// Login gives the check of credentials, or nil if none was asked for. Passwords are plain or hashed as by htpasswd.
// No error quotes an entry, which may be a password.
func (p Protection) Login() (func(user, password string) bool, error) {
	if !p.HasUsers() {
		return nil, nil
	}
	name, text := cmp.Or(p.UserFile.Name, p.Users.Name), p.Users.Text
	if p.UserFile.Text != "" {
		content, err := os.ReadFile(p.UserFile.Text)
		if err != nil {
			return nil, fmt.Errorf("%s asks for a login, but its file cannot be read: %w", name, err)
		}
		text = strings.TrimPrefix(string(content), "\ufeff")
	}
	var entries []string
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			entries = append(entries, strings.Fields(line)...)
		}
	}
	sound := len(entries) > 0
	users, err := htpasswd.NewFromReader(strings.NewReader(strings.Join(entries, "\n")), htpasswd.DefaultSystems, func(error) { sound = false })
	if err != nil || !sound {
		return nil, fmt.Errorf("%s asks for a login, but must hold only user:password entries, each password plain or "+
			"hashed with bcrypt, MD5 crypt, SHA, SSHA or SHA crypt", name)
	}
	return remembering(users.Match), nil
}

// remembering spares each request of a polling test the tens of milliseconds that bcrypt takes.
func remembering(check func(user, password string) bool) func(user, password string) bool {
	passed, _ := lru.New[[sha256.Size]byte, struct{}](256) // fails only for a size below 1
	return func(user, password string) bool {
		key := sha256.Sum256(fmt.Appendf(nil, "%q%q", user, password))
		if passed.Contains(key) {
			return true
		}
		ok := check(user, password)
		if ok {
			passed.Add(key, struct{}{})
		}
		return ok
	}
}
