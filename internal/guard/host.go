package guard

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/catcher-mail/catcher/internal/problem"
)

// developmentNames resolve only to loopback, by their owner's design, so no stranger can serve a page under them.
// Services such as nip.io, whose names resolve to any address, must not be added.
var developmentNames = []string{"*.ddev.site", "*.lndo.site", "localtest.me", "*.localtest.me", "lvh.me", "*.lvh.me"}

// checkHost stops DNS rebinding: a page whose own name resolves to catcher's address passes every Origin check.
func (g *guard) checkHost(r *http.Request) *problem.Error {
	host := hostname(r.Host)
	if isPrivate(host) || isDevelopmentName(host) {
		return nil
	}
	for _, allowed := range g.AllowedHosts {
		if matchesHost(hostname(strings.TrimSpace(allowed)), host) {
			return nil
		}
	}
	return problem.New(http.StatusForbidden, "host_not_allowed",
		"catcher does not answer to the name %.200q. "+
			"If it is yours, add it to --allowed-hosts (CATCHER_ALLOWED_HOSTS).", host)
}

// hostname returns the name in lower case, without its port or final dots.
func hostname(hostport string) string {
	u := url.URL{Host: hostport}
	return strings.TrimRight(strings.ToLower(u.Hostname()), ".")
}

// isPrivate reports whether the host is an IP address, or a name that nobody can register.
func isPrivate(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	if !strings.Contains(host, ".") || strings.HasSuffix(host, ".home.arpa") {
		return true
	}
	// A suffix that is not ICANN's is unlisted, such as "internal", or a company's, such as "github.io".
	suffix, isICANN := publicsuffix.PublicSuffix(host)
	return !isICANN && !strings.Contains(suffix, ".")
}

func isDevelopmentName(host string) bool {
	return slices.ContainsFunc(developmentNames, func(pattern string) bool { return matchesHost(pattern, host) })
}

// matchesHost takes a pattern such as "mail.example.com", "*.example.com" or "*".
func matchesHost(pattern, host string) bool {
	switch {
	case pattern == "*":
		return true
	case strings.HasPrefix(pattern, "*."):
		return strings.HasSuffix(host, pattern[1:])
	default:
		return pattern == host
	}
}
