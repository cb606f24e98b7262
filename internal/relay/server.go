package relay

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// Server is where mail is relayed to. The zero value means no server.
type Server struct {
	host        string
	port        string
	implicitTLS bool
	login       *url.Userinfo
}

// errBadServerURL does not quote the URL, which may hold a password.
var errBadServerURL = errors.New("write it as smtp://USER:PASSWORD@HOST:587 or smtps://USER:PASSWORD@HOST:465; " +
	"the login is optional, and any / ? # or % in it must be percent-encoded")

// UnmarshalText parses a URL. The scheme defaults to smtp.
func (s *Server) UnmarshalText(text []byte) error {
	value := strings.TrimSpace(string(text))
	if !strings.Contains(value, "://") {
		value = "smtp://" + value
	}
	u, err := url.Parse(value)
	if err != nil || u.Hostname() == "" {
		return errBadServerURL
	}
	if strings.Trim(u.Path, "/") != "" || strings.ContainsAny(value, "?#") {
		return errBadServerURL // most likely a password that was not percent-encoded
	}

	var defaultPort string
	switch u.Scheme {
	case "smtp":
		defaultPort = "587"
	case "smtps":
		defaultPort = "465"
	default:
		return errBadServerURL
	}
	port := cmp.Or(u.Port(), defaultPort)
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return errBadServerURL
	}

	*s = Server{host: u.Hostname(), port: port, implicitTLS: u.Scheme == "smtps", login: u.User}
	return nil
}

// IsZero reports whether no server was named.
func (s Server) IsZero() bool { return s.host == "" }

// String returns host:port, without the login, so it is safe to show.
func (s Server) String() string { return net.JoinHostPort(s.host, s.port) }
