package main

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/net/idna"

	"github.com/catcher-mail/catcher/internal/guard"
)

// address is host:port. A port alone is on the default host.
type address string

func (a *address) UnmarshalText(text []byte) error {
	value := strings.TrimSpace(string(text))
	if !strings.Contains(value, ":") {
		value = net.JoinHostPort(defaultHost(), value)
	}
	_, port, err := net.SplitHostPort(value)
	if _, notANumber := strconv.ParseUint(port, 10, 16); err != nil || notANumber != nil {
		return fmt.Errorf("%q is not an address such as 127.0.0.1:1025", text)
	}
	*a = address(value)
	return nil
}

// local is how a program on this machine reaches what listens at the address.
func (a address) local() string {
	host, port, _ := net.SplitHostPort(string(a))
	if ip := net.ParseIP(host); host == "" || ip != nil && ip.IsUnspecified() {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port)
}

type byteSize int64

func (b *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size > 1<<60 {
		return fmt.Errorf("%q is not a size such as 500kB, 50MB or 2GiB", text)
	}
	*b = byteSize(size)
	return nil
}

// span is a duration that may be given in days.
type span time.Duration

func (s *span) UnmarshalText(text []byte) error {
	value, scale := strings.ToLower(strings.ReplaceAll(string(text), " ", "")), time.Duration(1)
	if days, ok := strings.CutSuffix(value, "d"); ok {
		value, scale = days+"h", 24
	}
	d, err := time.ParseDuration(value)
	if err != nil || d < 0 || d > 1<<62/scale {
		return fmt.Errorf("%q is not a duration such as 30s, 12h or 7d", text)
	}
	*s = span(d * scale)
	return nil
}

// credentials check a login. With none given, check is nil.
type credentials struct {
	check func(user, password string) bool
	user  string // --auth's; empty for a peer's users
}

func (c *credentials) UnmarshalText(text []byte) error {
	user, password, ok := strings.Cut(string(text), ":")
	if !ok || user == "" || password == "" {
		return errors.New("write it as USER:PASSWORD") // the value stays out of logs
	}
	c.check, c.user = guard.Password(user, password), user
	return nil
}

// basePath is "" or "/prefix".
type basePath string

func (b *basePath) UnmarshalText(text []byte) error {
	clean := path.Clean("/" + strings.TrimSpace(string(text)))
	if (&url.URL{Path: clean}).EscapedPath() != clean || strings.Contains(clean, ":") {
		return fmt.Errorf("%q is not a path such as /mail", text)
	}
	*b = basePath(strings.TrimSuffix(clean, "/"))
	return nil
}

func isDomain(name string) bool {
	_, err := idna.Lookup.ToASCII(name)
	return name != "" && err == nil
}
