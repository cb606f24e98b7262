package legacy

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/tg123/go-htpasswd"

	"github.com/catcher-mail/catcher/internal/certificate"
)

// Security is the users and the certificate of one port or route.
type Security struct {
	users    Value // user:password entries, separated by white space
	userFile Value // a file of such entries, which wins over users
	cert     Value // a file, or "sans:name,name" for a generated certificate
	key      Value
}

func (s Security) hasUsers() bool { return s.users.Text != "" || s.userFile.Text != "" }

// HasCertificate reports whether a certificate or a key is set.
func (s Security) HasCertificate() bool { return s.cert.Text != "" || s.key.Text != "" }

// Certificate returns where the certificate comes from, or nil if none is set.
func (s Security) Certificate() (*certificate.Source, error) {
	if !s.HasCertificate() {
		return nil, nil
	}
	if names, ok := strings.CutPrefix(s.cert.Text, "sans:"); ok {
		return &certificate.Source{Hosts: splitList(names)}, nil
	}
	if s.cert.Text == "" || s.key.Text == "" {
		name := cmp.Or(s.cert.Name, s.key.Name)
		return nil, fmt.Errorf("%s asks for TLS, which needs both a certificate and a key", name)
	}
	return &certificate.Source{
		Cert: certificate.File{Path: s.cert.Text, Setting: s.cert.Name},
		Key:  certificate.File{Path: s.key.Text, Setting: s.key.Name},
	}, nil
}

// Login returns a function that checks credentials, or nil if there are no users. Passwords are plain, or hashed as by
// htpasswd. No error quotes an entry, because it may be a password.
func (s Security) Login() (func(user, password string) bool, error) {
	if !s.hasUsers() {
		return nil, nil
	}
	name := cmp.Or(s.userFile.Name, s.users.Name)
	entries, err := s.entries()
	if err != nil {
		return nil, fmt.Errorf("%s asks for a login, but its file cannot be read: %w", name, err)
	}
	hasBadEntry := false
	onBadEntry := func(error) { hasBadEntry = true }
	file := strings.NewReader(strings.Join(entries, "\n"))
	users, err := htpasswd.NewFromReader(file, htpasswd.DefaultSystems, onBadEntry)
	if err != nil || hasBadEntry || len(entries) == 0 {
		return nil, fmt.Errorf("%s asks for a login, but must hold only user:password entries, "+
			"each password plain or hashed with bcrypt, MD5 crypt, SHA, SSHA or SHA crypt", name)
	}
	return cacheSuccesses(users.Match), nil
}

// entries returns the user:password entries, without comment lines.
func (s Security) entries() ([]string, error) {
	text := s.users.Text
	if s.userFile.Text != "" {
		content, err := os.ReadFile(s.userFile.Text)
		if err != nil {
			return nil, err
		}
		text = strings.TrimPrefix(string(content), "\ufeff") // a byte order mark
	}
	var entries []string
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			entries = append(entries, strings.Fields(line)...)
		}
	}
	return entries, nil
}

const cachedLogins = 256

// cacheSuccesses saves each request of a polling test the tens of milliseconds that bcrypt takes.
func cacheSuccesses(check func(user, password string) bool) func(user, password string) bool {
	accepted, _ := lru.New[[sha256.Size]byte, struct{}](cachedLogins) // fails only for a size below 1
	return func(user, password string) bool {
		key := sha256.Sum256(fmt.Appendf(nil, "%q%q", user, password))
		if accepted.Contains(key) {
			return true
		}
		ok := check(user, password)
		if ok {
			accepted.Add(key, struct{}{})
		}
		return ok
	}
}
