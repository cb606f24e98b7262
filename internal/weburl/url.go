// Package weburl finds URLs in text and reads them as a browser does. Unlike net/url, it accepts what browsers
// accept, such as a stray percent sign.
package weburl

import (
	"net/url"
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
)

// maxBaseLength keeps one huge base href from being copied into every link.
const maxBaseLength = 512

// ParseBase reads the href of a base element. It returns nil if links cannot be resolved against it.
func ParseBase(href string) *url.URL {
	if href == "" || len(href) > maxBaseLength {
		return nil
	}
	base, err := url.Parse(cleanSpace(href))
	if err != nil || base.Host == "" {
		return nil
	}
	return base
}

// Resolve returns the absolute URL that href opens, or "" if it opens none. The base may be nil.
func Resolve(base *url.URL, href string) string {
	href = cleanSpace(href)
	if base != nil && Scheme(href) == "" {
		absolute, err := base.Parse(href)
		if err != nil {
			return ""
		}
		href = absolute.String()
	}
	switch Scheme(href) {
	case "", "javascript", "vbscript", "data", "file", "blob", "about", "cid":
		return ""
	case "http", "https":
		if host, _ := Split(href); host == "" {
			return ""
		}
	}
	return href
}

// cleanSpace treats white space as the URL Standard's parser does (section 4.4).
func cleanSpace(href string) string {
	href = strings.TrimFunc(href, func(r rune) bool { return r <= ' ' })
	return strings.ReplaceAll(WithoutBreaks(href), " ", "%20")
}

// WithoutBreaks removes tabs and line breaks, which browsers ignore anywhere in a URL.
func WithoutBreaks(link string) string {
	for _, space := range [...]string{"\t", "\r", "\n"} {
		link = strings.ReplaceAll(link, space, "")
	}
	return link
}

func isSchemeByte(c byte) bool { return chars.IsAlnum(c) || c == '+' || c == '-' || c == '.' }

// Scheme returns the URL's scheme in lower case, or "" for a relative URL.
func Scheme(link string) string {
	i := 0
	for i < len(link) && isSchemeByte(link[i]) {
		i++
	}
	if i == len(link) || link[i] != ':' || !chars.IsLetter(link[0]) {
		return ""
	}
	return strings.ToLower(link[:i])
}

// IsWeb reports whether the URL's scheme is http or https.
func IsWeb(link string) bool {
	scheme := Scheme(link)
	return scheme == "http" || scheme == "https"
}

// Split returns the host, with any port, and all that follows it.
func Split(link string) (host, rest string) {
	_, afterScheme, _ := strings.Cut(link, ":")
	authority, hasHost := strings.CutPrefix(afterScheme, "//")
	if !hasHost {
		return "", afterScheme
	}
	if end := strings.IndexAny(authority, `/?#\`); end >= 0 {
		rest = authority[end:]
		authority = authority[:end]
	}
	host = authority[strings.LastIndexByte(authority, '@')+1:]
	return host, rest
}

// HasHost reports whether the link goes to want, which is a host name with or without a port.
func HasHost(link, want string) bool {
	host, _ := Split(link)
	got := url.URL{Host: host}
	wanted := url.URL{Host: want}
	if !strings.EqualFold(got.Hostname(), wanted.Hostname()) {
		return false
	}
	port := got.Port()
	if port == "" {
		port = defaultPort(Scheme(link))
	}
	return wanted.Port() == "" || wanted.Port() == port
}

func defaultPort(scheme string) string {
	switch scheme {
	case "http":
		return "80"
	case "https":
		return "443"
	}
	return ""
}
