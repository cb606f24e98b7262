package guard

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/catcher-mail/catcher/internal/refusal"
)

// checkHost stops DNS rebinding: a page whose own name is pointed at us passes every Origin check.
func (o Options) checkHost(r *http.Request) *refusal.Error {
	host := hostname(r.Host)
	if isPrivate(host) || slices.ContainsFunc(o.AllowedHosts, func(allowed string) bool { return covers(hostname(allowed), host) }) {
		return nil
	}
	return refusal.New(http.StatusForbidden, "host_not_allowed",
		"catcher does not answer to the name %.200q. If it is yours, add it to --allowed-hosts (CATCHER_ALLOWED_HOSTS).", host)
}

func hostname(hostport string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostport}).Hostname()), ".")
}

// isPrivate reports whether no stranger can own the name.
func isPrivate(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil || !strings.Contains(host, ".") || strings.HasSuffix(host, ".home.arpa") {
		return true
	}
	suffix, icann := publicsuffix.PublicSuffix(host)
	return !icann && !strings.Contains(suffix, ".")
}

func covers(pattern, host string) bool {
	if ending, wild := strings.CutPrefix(pattern, "*"); wild {
		return ending == "" || ending[0] == '.' && strings.HasSuffix(host, ending)
	}
	return pattern == host
}
