package extract

import (
	"net/url"
	"strings"
)

// maxBaseLength keeps one huge base href from being copied into every link.
const maxBaseLength = 512

func parseBase(href string) *url.URL {
	if href == "" || len(href) > maxBaseLength {
		return nil
	}
	base, err := url.Parse(cleanURL(href))
	if err != nil || base.Host == "" {
		return nil
	}
	return base
}

// resolve returns the absolute URL that href opens, or "" if it opens none. The base may be nil.
func resolve(base *url.URL, href string) string {
	href = cleanURL(href)
	if base != nil && scheme(href) == "" {
		absolute, err := base.Parse(href)
		if err != nil {
			return ""
		}
		href = absolute.String()
	}
	switch scheme(href) {
	case "", "javascript", "vbscript", "data", "file", "blob", "about", "cid":
		return ""
	case "http", "https":
		if host, _ := splitURL(href); host == "" {
			return ""
		}
	}
	return href
}

// cleanURL treats white space as the URL Standard's parser does (section 4.4).
func cleanURL(href string) string {
	href = strings.TrimFunc(href, func(r rune) bool { return r <= ' ' })
	for _, space := range [...]string{"\t", "\r", "\n"} {
		href = strings.ReplaceAll(href, space, "")
	}
	return strings.ReplaceAll(href, " ", "%20")
}

func isSchemeByte(c byte) bool { return isAlnum(c) || c == '+' || c == '-' || c == '.' }

// scheme returns the URL's scheme in lower case, or "" for a relative URL.
func scheme(link string) string {
	i := 0
	for i < len(link) && isSchemeByte(link[i]) {
		i++
	}
	if i == len(link) || link[i] != ':' || !isLetter(link[0]) {
		return ""
	}
	return strings.ToLower(link[:i])
}

// splitURL returns the host, with any port, and all that follows it. Unlike url.Parse it takes
// whatever a browser takes, such as a stray percent sign.
func splitURL(link string) (host, rest string) {
	_, rest, _ = strings.Cut(link, ":")
	host, ok := strings.CutPrefix(rest, "//")
	if !ok {
		return "", rest
	}
	rest = ""
	if i := strings.IndexAny(host, `/?#\`); i >= 0 {
		host, rest = host[:i], host[i:]
	}
	return host[strings.LastIndexByte(host, '@')+1:], rest
}

// HasHost reports whether the link goes to want, which is a host name with or without a port.
func HasHost(link, want string) bool {
	host, _ := splitURL(link)
	got, wanted := url.URL{Host: host}, url.URL{Host: want}
	port := got.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[scheme(link)]
	}
	return strings.EqualFold(got.Hostname(), wanted.Hostname()) && (wanted.Port() == "" || wanted.Port() == port)
}
