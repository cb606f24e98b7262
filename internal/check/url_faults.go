package check

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/catcher-mail/catcher/internal/weburl"
)

var (
	endsInSecretParameter = lazyRegexp(`(?i)[?&][\w-]*(?:token|code|key|secret|signature|otp|id)=$`)
	emptySecretParameter  = lazyRegexp(`(?i)[?&](?:[\w-]*token|code|key|otp)=(?:$|[&#])`)
	startsWithHostAndPort = lazyRegexp(`^(?:localhost|[\w-]+(?:\.[\w-]+)+):\d+(?:$|[/?#])`)
	hostName              = lazyRegexp(`^[\pL\pM\pN_-]+(?:\.[\pL\pM\pN_-]+)*\.?$`)
)

// urlFault says why a mail client cannot open the URL, in words that follow "The link".
func urlFault(link string, hasBase bool) (Severity, string) {
	scheme := weburl.Scheme(link)
	isJump := strings.HasPrefix(link, "#") && !strings.HasPrefix(link, "#/")
	switch {
	case isJump, scheme == "" && hasBase:
		return noFault, ""
	case strings.HasPrefix(link, "//"):
		return Warning, "has no scheme, so it fails outside webmail"
	case scheme == "" || !weburl.IsWeb(link) && startsWithHostAndPort().MatchString(link):
		return Error, "is relative, and a mail has no address to resolve it against; start it with https://"
	case scheme == "javascript" || scheme == "file" || scheme == "blob" || scheme == "about":
		return Error, "has a scheme that mail clients do not open"
	case misspeltSchemes.has(scheme):
		return Error, "has a misspelt scheme"
	}
	_, afterScheme, _ := strings.Cut(link, ":")
	switch {
	case afterScheme == "":
		return Error, "has nothing after its scheme"
	case weburl.IsWeb(link):
		return webURLFault(afterScheme)
	}
	return noFault, ""
}

// webURLFault takes what follows http: or https:. It allows what browsers allow, such as a stray percent sign.
func webURLFault(afterScheme string) (Severity, string) {
	rest, hasSlashes := strings.CutPrefix(weburl.WithoutBreaks(afterScheme), "//")
	if !hasSlashes {
		return Error, "lacks the two slashes after its scheme"
	}
	authority := rest[:strings.IndexAny(rest+"/", `/?#\`)]
	u, err := url.Parse("//" + authority)
	switch {
	case err != nil || !hasValidHost(u):
		return Error, "has no valid host"
	case hasSchemeAsHost(u):
		return Error, "has a second scheme where its host belongs"
	case strings.Contains(rest, "&amp;") && strings.Contains(rest, "?"):
		return Error, "has &amp; where & belongs, so its parameters get wrong names: it was escaped once too often"
	case strings.Contains(rest, "=") && emptySecretParameter().MatchString(rest):
		return Error, "has an empty token"
	}
	return noFault, ""
}

func hasValidHost(u *url.URL) bool {
	if _, err := strconv.ParseUint(u.Port(), 10, 16); err != nil && u.Port() != "" {
		return false
	}
	_, err := netip.ParseAddr(u.Hostname())
	return err == nil || hostName().MatchString(u.Hostname())
}

// hasSchemeAsHost tells a base URL that was put before an absolute one.
func hasSchemeAsHost(u *url.URL) bool {
	name := strings.ToLower(u.Hostname())
	return name == "http" || name == "https" || strings.HasSuffix(u.Host, "http:") || strings.HasSuffix(u.Host, "https:")
}
