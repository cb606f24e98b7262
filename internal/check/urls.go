package check

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/weburl"
)

func (c *checker) checkLinks() {
	for _, a := range c.markup.anchors {
		at, label := place{inHTML, a.line}, oneLine(a.label)
		if a.href == "" || a.href == "#" {
			c.checkEmptyLink(a, label, at)
			continue
		}
		c.checkURL(a.href, "link", at)
		c.checkLabel(a.href, label, at)
	}
	text, _ := c.Content.Bodies()
	rest, line := c.Parsed.Text, 1
	for _, link := range text.Links() {
		if i := strings.Index(rest, link.URL); i >= 0 {
			rest, line = rest[i:], line+strings.Count(rest[:i], "\n")
		}
		// Where a URL stops at "{{ " or "<%", the scan of the text has found the fault.
		if !strings.HasSuffix(link.URL, "{") && !strings.HasPrefix(strings.TrimPrefix(rest, link.URL), "<") {
			c.checkURL(link.URL, "link", place{inText, line})
		}
	}
}

func (c *checker) checkEmptyLink(a anchor, label string, at place) {
	severity := Warning
	switch {
	case extract.AsksToAct(label) || a.hasHref && a.href == "":
		severity = Error
	case !a.hasHref || strings.ContainsAny(label, "@.0123456789"):
		return // a way to keep Apple Mail and Gmail from linking an address or a date
	}
	if a.hasHref {
		c.add(brokenLink, severity, at, label, "The link %.80q leads nowhere: its href is %q.", label, a.href)
	} else {
		c.add(brokenLink, severity, at, label, "The link %.80q leads nowhere: it has no href.", label)
	}
}

// Mailers and CSS inliners percent-encode the template syntax that they find in a URL.
var encodedSyntax = lazy(`(?i)%(?:25)?(?:2[0-4789a]|3[c-f]|40|5[bd]|7[b-d])|%25`)

func decodeSyntax(link string) string {
	if !strings.Contains(link, "%") {
		return link
	}
	return encodedSyntax().ReplaceAllStringFunc(link, func(escape string) string {
		code, _ := strconv.ParseUint(escape[len(escape)-2:], 16, 8) // the expression allows only hex digits
		return string(rune(code))
	})
}

// checkURL checks the target of a link or the source of an image.
func (c *checker) checkURL(link, kind string, at place) {
	if strings.HasPrefix(link, "data:") && kind == "image" {
		return
	}
	isTemplate := false
	for h := range scan(strings.ReplaceAll(decodeSyntax(link), "[object+", "[object "), setting{inLink: true}) {
		c.report(h, at)
		isTemplate = isTemplate || h.rule == unrenderedTemplate
	}
	if severity, fault := c.urlFault(link); fault != "" && !isTemplate {
		c.add(brokenLink, severity, at, link, "The %s %.200q in the %s %s.", kind, link, at.part, fault)
	}
}

var (
	secretParameter = lazy(`(?i)[?&][\w-]*(?:token|code|key|secret|signature|otp|id)=$`)
	emptySecret     = lazy(`(?i)[?&](?:[\w-]*token|code|key|otp)=(?:$|[&#])`)
	schemeStart     = lazy(`^[a-zA-Z][a-zA-Z\d+.-]*:`)
	hostAndPort     = lazy(`^(?:localhost|[\w-]+(?:\.[\w-]+)+):\d+(?:$|[/?#])`)
	hostName        = lazy(`^[\pL\pM\pN_-]+(?:\.[\pL\pM\pN_-]+)*\.?$`)
)

func (c *checker) urlFault(link string) (Severity, string) {
	scheme := strings.ToLower(schemeStart().FindString(link))
	switch {
	case strings.HasPrefix(link, "#") && !strings.HasPrefix(link, "#/"), scheme == "" && c.markup.hasBase:
		return "", ""
	case strings.HasPrefix(link, "//"):
		return Warning, "has no scheme, so it fails outside webmail"
	case scheme == "" || !weburl.IsWeb(link) && hostAndPort().MatchString(link):
		return Error, "is relative, and a mail has no address to resolve it against; start it with https://"
	case scheme == "javascript:" || scheme == "file:" || scheme == "blob:" || scheme == "about:":
		return Error, "has a scheme that mail clients do not open"
	case isOneOf(scheme, "htp: htps: htt: htts: ttp: ttps: hhttp: hhttps: httpss: htttp: htttps:"):
		return Error, "has a misspelt scheme"
	case len(link) == len(scheme):
		return Error, "has nothing after its scheme"
	case weburl.IsWeb(link):
		return webFault(link[len(scheme):])
	}
	return "", ""
}

// webFault takes what follows http: or https:. It allows what browsers allow, such as a stray percent sign.
func webFault(rest string) (Severity, string) {
	rest, hasSlashes := strings.CutPrefix(strings.Map(withoutBreaks, rest), "//")
	u, err := url.Parse("//" + rest[:strings.IndexAny(rest+"/", `/?#\`)])
	switch {
	case !hasSlashes:
		return Error, "lacks the two slashes after its scheme"
	case err != nil || !isHost(u):
		return Error, "has no valid host"
	case isOneOf(strings.ToLower(u.Hostname()), "http https") || strings.HasSuffix(u.Host, "http:") || strings.HasSuffix(u.Host, "https:"):
		return Error, "has a second scheme where its host belongs"
	case strings.Contains(rest, "&amp;") && strings.Contains(rest, "?"):
		return Error, "has &amp; where & belongs, so its parameters get wrong names: it was escaped once too often"
	case strings.Contains(rest, "=") && emptySecret().MatchString(rest):
		return Error, "has an empty token"
	}
	return "", ""
}

// withoutBreaks drops what the URL Standard's parser drops.
func withoutBreaks(r rune) rune {
	if r == '\r' || r == '\n' || r == '\t' {
		return -1
	}
	return r
}

func isHost(u *url.URL) bool {
	if _, err := strconv.ParseUint(u.Port(), 10, 16); err != nil && u.Port() != "" {
		return false
	}
	_, err := netip.ParseAddr(u.Hostname())
	return err == nil || hostName().MatchString(u.Hostname())
}

// hostlessPatterns finds what is left of a link in plain text when the app's base URL is empty.
func hostlessPatterns() []pattern {
	return []pattern{
		{"http", `s?:///[^\s<>]+`, func(s spot) Severity { return errorIf(!s.inLink) }},
		{"://", `[\w.:-]+/[^\s<>]*`, func(s spot) Severity { return errorIf(!s.inLink && (s.before == "" || lastRune(s.before) == ' ')) }},
		{"/", `[\w-]+[/?][^\s<>]+`, isLonePath},
	}
}

func isLonePath(s spot) Severity {
	if s.inLink || strings.TrimSpace(s.before) != "" && !strings.HasSuffix(s.before, ": ") {
		return ""
	}
	return errorIf(extract.AsksToAct(s.lead) && extract.MayAct("http://host"+s.text))
}
