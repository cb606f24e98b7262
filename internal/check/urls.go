package check

import (
	"strconv"
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/extract"
)

func (c *checker) checkHTMLLinks() {
	for _, a := range c.markup.anchors {
		at := location{inHTML, a.line}
		label := chars.OneLine(a.label)
		if a.href == "" || a.href == "#" {
			c.checkEmptyLink(a, label, at)
			continue
		}
		c.checkURL(a.href, "link", at)
		c.checkLabel(a.href, label, at)
	}
}

func (c *checker) checkTextLinks() {
	text, _ := c.Content.Bodies()
	rest := c.Parsed.Text
	line := 1
	for _, link := range text.Links() {
		if i := strings.Index(rest, link.URL); i >= 0 {
			line += strings.Count(rest[:i], "\n")
			rest = rest[i:]
		}
		// Where a URL stops at "{{ " or "<%", the scan of the text has found the fault.
		after := strings.TrimPrefix(rest, link.URL)
		stopsAtTemplate := strings.HasSuffix(link.URL, "{") || strings.HasPrefix(after, "<")
		if !stopsAtTemplate {
			c.checkURL(link.URL, "link", location{inText, line})
		}
	}
}

func (c *checker) checkEmptyLink(a *anchor, label string, at location) {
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

// checkURL checks the target of a link or the source of an image.
func (c *checker) checkURL(link, kind string, at location) {
	if strings.HasPrefix(link, "data:") && kind == "image" {
		return
	}
	isTemplate := false
	for h := range scan(decodeSyntax(link), textKind{isURL: true}) {
		c.report(h, at)
		if h.rule == unrenderedTemplate {
			isTemplate = true
		}
	}
	if isTemplate {
		return
	}
	if severity, fault := urlFault(link, c.markup.hasBase); severity != noFault {
		c.add(brokenLink, severity, at, link, "The %s %.200q in the %s %s.", kind, link, at.part, fault)
	}
}

var encodedSyntax = lazyRegexp(`(?i)%(?:25)?(?:2[0-4789a]|3[c-f]|40|5[bd]|7[b-d])|%25`)

// decodeSyntax undoes the encoding that mailers and CSS inliners apply to template syntax in a URL.
func decodeSyntax(link string) string {
	if strings.Contains(link, "%") {
		link = encodedSyntax().ReplaceAllStringFunc(link, func(escape string) string {
			code, _ := strconv.ParseUint(escape[len(escape)-2:], 16, 8) // The expression allows only hex digits.
			return string(rune(code))
		})
	}
	return strings.ReplaceAll(link, "[object+", "[object ")
}

// hostlessPatterns finds what is left of a link in plain text when the app's base URL is empty.
func hostlessPatterns() []pattern {
	return []pattern{
		{"http", `s?:///[^\s<>]+`, judgeEmptyHost},
		{"://", `[\w.:-]+/[^\s<>]*`, judgeEmptyScheme},
		{"/", `[\w-]+[/?][^\s<>]+`, judgeLonePath},
	}
}

func judgeEmptyHost(m match) Severity { return errorIf(!m.isURL) }

func judgeEmptyScheme(m match) Severity {
	return errorIf(!m.isURL && (m.before == "" || m.follows(" ")))
}

func judgeLonePath(m match) Severity {
	standsForLink := strings.TrimSpace(m.before) == "" || strings.HasSuffix(m.before, ": ")
	if m.isURL || !standsForLink {
		return noFault
	}
	return errorIf(extract.AsksToAct(m.preceding) && extract.MayAct("http://host"+m.text))
}
