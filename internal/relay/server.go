package relay

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// Server is where mail goes. The zero value is none.
type Server struct {
	host, port  string
	implicitTLS bool
	login       *url.Userinfo
}

// UnmarshalText reads a URL. Its errors do not quote it, since it may hold a password.
func (s *Server) UnmarshalText(text []byte) error {
	bad := errors.New("write it as smtp://USER:PASSWORD@HOST:587 or smtps://USER:PASSWORD@HOST:465; " +
		"the login is optional, and any / ? # or % in it must be percent-encoded")
	value := strings.TrimSpace(string(text))
	if !strings.Contains(value, "://") {
		value = "smtp://" + value
	}
	u, err := url.Parse(value)
	if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || strings.ContainsAny(value, "?#") {
		return bad
	}
	usualPort, known := map[string]string{"smtp": "587", "smtps": "465"}[u.Scheme]
	port := cmp.Or(u.Port(), usualPort)
	if number, err := strconv.ParseUint(port, 10, 16); !known || err != nil || number == 0 {
		return bad
	}
	*s = Server{host: u.Hostname(), port: port, implicitTLS: u.Scheme == "smtps", login: u.User}
	return nil
}

// IsZero reports whether no server was named.
func (s Server) IsZero() bool { return s.host == "" }

// String is host:port, and so safe to show.
func (s Server) String() string { return net.JoinHostPort(s.host, s.port) }
