package check

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// Without a scheme, only the commonest endings tell a host from a file's or a product's name, such as Node.js.
const commonEndings = `(?:com|org|net|io|co|dev|gov|edu|de|fr|uk|eu|nl|jp|example|test)`

var bareHost = lazyRegexp(`^(?:www\.[a-z\d.-]+|[a-z\d][a-z\d.-]*\.` + commonEndings + `)(?:/\S*)?$`)

func (c *checker) checkLabel(href, label string, at location) {
	if opensAnotherHost(href, label) {
		key := shownHost(label) + " " + hostOf(href)
		c.add(linkMismatch, Warning, at, key, "The link shows %.120q, but opens %s.", label, hostOf(href))
	}
}

// MisleadingLabels returns the labels that the rule link_mismatch finds in HTML, by the URL that each opens.
func MisleadingLabels(html string) map[string]string {
	labels := map[string]string{}
	for _, a := range readMarkup(chars.Head(html, maxBodyBytes)).anchors {
		if label := chars.OneLine(a.label); opensAnotherHost(a.href, label) {
			labels[weburl.Resolve(nil, a.href)] = label
		}
	}
	return labels
}

// opensAnotherHost reports whether a link shows one host and opens another, which mail filters take for phishing.
func opensAnotherHost(href, label string) bool {
	hasHostSyntax := strings.Contains(label, ".") || strings.Contains(label, "://")
	if !hasHostSyntax || strings.Contains(label, " ") || !weburl.IsWeb(href) {
		return false
	}
	shown := shownHost(label)
	opened := hostOf(href)
	if !weburl.IsWeb(label) { // a bare name stands for the whole site
		shown = siteOf(shown)
		opened = siteOf(opened)
	}
	if shown == "" || opened == "" || shown == opened || isRedirect(href) {
		return false
	}
	isShortened := strings.HasSuffix(label, "...") || strings.HasSuffix(label, "…")
	return !isShortened || !strings.HasPrefix(opened, strings.TrimRight(shown, "."))
}

// shownHost returns the host that a label names, or "".
func shownHost(label string) string {
	switch {
	case weburl.IsWeb(label):
		return hostOf(label)
	case bareHost().MatchString(label):
		return hostOf("//" + label)
	}
	return ""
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
