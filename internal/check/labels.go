package check

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// Without a scheme, only the commonest endings tell a host from a file's or a product's name, such as Node.js.
const commonEndings = `(?:com|org|net|io|co|dev|gov|edu|de|fr|uk|eu|nl|jp|example|test)`

var bareHost = lazyRegexp(`^(?:www\.[a-z\d.-]+|[a-z\d][a-z\d.-]*\.` + commonEndings + `)(?:/\S*)?$`)

// checkLabel finds a link that shows one host and opens another, which mail filters take for phishing.
func (c *checker) checkLabel(href, label string, at location) {
	hasHostSyntax := strings.Contains(label, ".") || strings.Contains(label, "://")
	if !hasHostSyntax || strings.Contains(label, " ") || !weburl.IsWeb(href) {
		return
	}
	var shown, opened string
	if weburl.IsWeb(label) {
		shown = hostOf(label)
		opened = hostOf(href)
	} else if bareHost().MatchString(label) {
		shown = siteOf(hostOf("//" + label))
		opened = siteOf(hostOf(href))
	}
	if shown == "" || opened == "" || shown == opened {
		return
	}
	isShortened := strings.HasSuffix(label, "...") || strings.HasSuffix(label, "…")
	if isShortened && strings.HasPrefix(opened, strings.TrimRight(shown, ".")) || isRedirect(href) {
		return
	}
	c.add(linkMismatch, Warning, at, shown+" "+opened, "The link shows %.120q, but opens %s.", label, hostOf(href))
}

func hostOf(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	host, err := idna.Lookup.ToASCII(u.Hostname())
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(host, "www.")
}

func siteOf(host string) string {
	site, _ := publicsuffix.EffectiveTLDPlusOne(host) // fails for a name such as localhost
	return cmp.Or(site, host)
}

// A click tracker's URL holds the real one, or is a short path and an opaque ID.
var redirectURL = lazyRegexp(`(?i)[^:]/https?(?::|%3A)|=https?(?::|%3A)|^https?://[^/]+(?:/[a-z]{1,2}\d?)+/[\w=.~-]{16,}`)

func isRedirect(link string) bool { return extract.IsTracker(link) || redirectURL().MatchString(link) }
