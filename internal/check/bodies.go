package check

import (
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// gmailLimit is the size of HTML from which Gmail shows "Message clipped".
const gmailLimit = 102_000

func (c *checker) checkBodies() {
	if size := c.htmlSize; size > gmailLimit {
		at := location{inHTML, 1 + strings.Count(c.Parsed.HTML[:gmailLimit], "\n")}
		unchecked := ""
		if size > maxBodyBytes {
			unchecked = " Only its first 4 MB were checked."
		}
		c.add(gmailClipping, Warning, at, "",
			"The HTML is %d bytes. Gmail hides what comes after about 102 kB.%s", size, unchecked)
	}
	switch {
	case strings.TrimSpace(c.Parsed.HTML) == "":
	case strings.TrimSpace(c.Parsed.Text) == "":
		c.add(noTextPart, Warning, location{part: inText}, "",
			"The mail has HTML but no plain text, which spam filters count against it.")
	case c.hasAlternatives() && max(c.htmlSize, len(c.Parsed.Text)) <= maxBodyBytes:
		text, html := c.Content.Bodies()
		c.compareCodes(text, html)
		c.compareLinks(text, html)
	}
}

// hasAlternatives is false where the text adds to the HTML, as a mailing list's footer does.
func (c *checker) hasAlternatives() bool {
	for part := range c.Parsed.Root.All() {
		if part.ContentType == "multipart/alternative" {
			return true
		}
	}
	return false
}

var inBoth = location{part: "text and HTML"}

func (c *checker) compareCodes(text, html *extract.Mail) {
	textCode := text.Code(extract.CodeHint{})
	htmlCode := html.Code(extract.CodeHint{})
	if textCode == htmlCode {
		return
	}
	textLacks := lacksCode(c.Parsed.Text, htmlCode)
	htmlLacks := lacksCode(html.Visible(), textCode)
	switch {
	case textLacks && htmlLacks:
		c.add(bodiesDiffer, Error, inBoth, "code",
			"The text gives the code %s, but the HTML gives %s.", textCode, htmlCode)
	case textLacks:
		c.add(bodiesDiffer, Warning, inBoth, "code", "The HTML gives the code %s, which the text lacks.", htmlCode)
	case htmlLacks:
		c.add(bodiesDiffer, Warning, inBoth, "code", "The text gives the code %s, which the HTML lacks.", textCode)
	}
}

func lacksCode(body, code string) bool {
	return !strings.Contains(withoutSeparators(body), withoutSeparators(code))
}

func withoutSeparators(text string) string {
	text = strings.Join(strings.Fields(text), "")
	return strings.ReplaceAll(text, "-", "")
}

func (c *checker) compareLinks(text, html *extract.Mail) {
	htmlLink := html.Link(extract.LinkHint{})
	if htmlLink == "" || isRedirect(htmlLink) || hasLink(text, htmlLink) {
		return
	}
	textLink := text.Link(extract.LinkHint{})
	switch {
	case textLink == "":
		hasRedirect := slices.ContainsFunc(text.Links(), func(l extract.Link) bool { return isRedirect(l.URL) })
		if extract.MayAct(htmlLink) && !hasRedirect {
			c.add(bodiesDiffer, Warning, inBoth, "link", "The HTML's action link %.200q is not in the text.", htmlLink)
		}
	case hasLink(html, textLink) || isRedirect(textLink):
		// Both bodies may lead to the same page.
	case extract.MayAct(textLink) || extract.MayAct(htmlLink):
		c.add(bodiesDiffer, Error, inBoth, "link",
			"The text's action link is %.200q, but the HTML's is %.200q.", textLink, htmlLink)
	default:
		c.add(bodiesDiffer, Warning, inBoth, "link",
			"The text's main link is %.200q, but the HTML's is %.200q.", textLink, htmlLink)
	}
}

func hasLink(body *extract.Mail, link string) bool {
	want := canonicalURL(link)
	return slices.ContainsFunc(body.Links(), func(l extract.Link) bool { return canonicalURL(l.URL) == want })
}

// canonicalURL leaves out the ways in which two spellings of one link differ.
func canonicalURL(link string) string {
	link = weburl.WithoutTracking(strings.ReplaceAll(link, "&amp;", "&")) // broken_link reports that
	path, query, _ := strings.Cut(link, "?")
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		parameters[i] = percentDecoded(parameter)
	}
	slices.Sort(parameters)
	return strings.TrimSuffix(percentDecoded(path), "/") + "?" + strings.Join(parameters, "&")
}
