package main

import (
	"fmt"
	"net"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/smtp"
)

// These are the types of Config's fields. kong parses a value with UnmarshalText.

// address is host:port. A port alone is on the default host.
type address string

func (a *address) UnmarshalText(text []byte) error {
	value := strings.TrimSpace(string(text))
	if !strings.Contains(value, ":") {
		value = net.JoinHostPort(defaultHost(), value)
	}
	_, port, err := net.SplitHostPort(value)
	if err != nil || !isPort(port) {
		return fmt.Errorf("%q is not an address such as 127.0.0.1:1025", text)
	}
	*a = address(value)
	return nil
}

// local returns the address that a program on this machine dials to reach the listener.
func (a address) local() string {
	host, port, _ := net.SplitHostPort(string(a))
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port)
}

func (a address) port() string {
	_, port, _ := net.SplitHostPort(string(a))
	return port
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

// host is a name or an IP address, with or without a port. It may be written as a URL with no path.
type host struct{ Host string }

func (h *host) UnmarshalText(text []byte) error {
	value := strings.TrimSpace(string(text))
	value = strings.TrimPrefix(value, "http://")
	value = strings.TrimPrefix(value, "https://")
	value = strings.TrimSuffix(value, "/")
	if net.ParseIP(value) != nil && strings.Contains(value, ":") {
		value = "[" + value + "]"
	}
	if !isHost(value) {
		return fmt.Errorf("%q is not a host such as localhost:3000 or app.example.com, with no path or wildcard", text)
	}
	h.Host = value
	return nil
}

func isHost(value string) bool {
	u, err := url.Parse("//" + value)
	if err != nil || u.Host != value || strings.Contains(value, "*") {
		return false
	}
	hasName := strings.Trim(u.Hostname(), "0123456789") != "" // digits alone are a port
	return hasName && (u.Port() == "" || isPort(u.Port()))
}

func (h host) withDefaultPort(port string) string {
	u := url.URL{Host: h.Host}
	if u.Port() != "" {
		return h.Host
	}
	return net.JoinHostPort(u.Hostname(), port)
}

type byteSize int64

const largestByteSize = 1 << 60 // leaves room for arithmetic

func (b *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size > largestByteSize {
		return fmt.Errorf("%q is not a size such as 500kB, 50MB or 2GiB", text)
	}
	*b = byteSize(size)
	return nil
}

// duration is a time.Duration that may also be written in days.
type duration time.Duration

const longestDuration = 1 << 62 // leaves room for arithmetic

func (d *duration) UnmarshalText(text []byte) error {
	value := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	scale := time.Duration(1)
	if days, ok := strings.CutSuffix(value, "d"); ok {
		value = days + "h"
		scale = 24
	}
	parsed, err := time.ParseDuration(value)
	if err != nil || parsed < 0 || parsed > longestDuration/scale {
		return fmt.Errorf("%q is not a duration such as 30s, 12h or 7d", text)
	}
	*d = duration(parsed * scale)
	return nil
}

// basePath is "" or "/prefix".
type basePath string

func (b *basePath) UnmarshalText(text []byte) error {
	clean := path.Clean("/" + strings.TrimSpace(string(text)))
	needsEscaping := (&url.URL{Path: clean}).EscapedPath() != clean
	if needsEscaping || strings.Contains(clean, ":") {
		return fmt.Errorf("%q is not a path such as /mail", text)
	}
	*b = basePath(strings.TrimSuffix(clean, "/"))
	return nil
}

// tlsMode is how an SMTP port uses TLS.
type tlsMode smtp.Mode

func (m *tlsMode) UnmarshalText(text []byte) error {
	modes := map[string]smtp.Mode{
		"off":              smtp.Plain,
		"starttls":         smtp.OfferStartTLS,
		"require-starttls": smtp.RequireStartTLS,
		"implicit":         smtp.ImplicitTLS,
	}
	mode, known := modes[strings.ToLower(strings.TrimSpace(string(text)))]
	if !known {
		return fmt.Errorf("%q is not one of off, starttls, require-starttls and implicit", text)
	}
	*m = tlsMode(mode)
	return nil
}

// searchQuery has the syntax of the inspector's search box.
type searchQuery string

func (q *searchQuery) UnmarshalText(text []byte) error {
	filter, err := match.Spec{Q: string(text)}.Filter()
	if err != nil {
		return err
	}
	if filter.IsEmpty() && len(text) > 0 {
		return fmt.Errorf("%q would match all mail; give a search such as subject:invoice, or none", text)
	}
	*q = searchQuery(text)
	return nil
}
