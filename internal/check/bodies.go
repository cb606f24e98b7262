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
	if size := len(c.Parsed.HTML); size > gmailLimit {
		at := place{inHTML, 1 + strings.Count(c.Parsed.HTML[:gmailLimit], "\n")}
		c.add(gmailClipping, Warning, at, "", "The HTML is %d bytes. Gmail hides what comes after about 102 kB.", size)
	}
	switch {
	case strings.TrimSpace(c.Parsed.HTML) == "":
	case strings.TrimSpace(c.Parsed.Text) == "":
		c.add(noTextPart, Warning, place{part: inText}, "", "The mail has HTML but no plain text, which spam filters count against it.")
	case c.hasAlternatives():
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

var inBoth = place{part: "text and HTML"}

func (c *checker) compareCodes(text, html *extract.Mail) {
	inText, inHTML := text.Code(extract.CodeHint{}), html.Code(extract.CodeHint{})
	if inText == inHTML {
		return
	}
	textLacks, htmlLacks := lacksCode(c.Parsed.Text, inHTML), lacksCode(html.Visible(), inText)
	switch {
	case textLacks && htmlLacks:
		c.add(bodiesDiffer, Error, inBoth, "code", "The text gives the code %s, but the HTML gives %s.", inText, inHTML)
	case textLacks:
		c.add(bodiesDiffer, Warning, inBoth, "code", "The HTML gives the code %s, which the text lacks.", inHTML)
	case htmlLacks:
		c.add(bodiesDiffer, Warning, inBoth, "code", "The text gives the code %s, which the HTML lacks.", inText)
	}
}

func lacksCode(body, code string) bool {
	squeeze := func(text string) string { return strings.ReplaceAll(strings.Join(strings.Fields(text), ""), "-", "") }
	return !strings.Contains(squeeze(body), squeeze(code))
}

func (c *checker) compareLinks(text, html *extract.Mail) {
	inText, inHTML := text.Link(extract.LinkHint{}), html.Link(extract.LinkHint{})
	if inHTML == "" || isWrapped(inHTML) || hasLink(text, inHTML) {
		return
	}
	switch {
	case inText == "" && extract.MayAct(inHTML) && !slices.ContainsFunc(text.Links(), func(l extract.Link) bool { return isWrapped(l.URL) }):
		c.add(bodiesDiffer, Warning, inBoth, "link", "The HTML's action link %.200q is not in the text.", inHTML)
	case inText == "" || hasLink(html, inText) || isWrapped(inText):
	case extract.MayAct(inText) || extract.MayAct(inHTML):
		c.add(bodiesDiffer, Error, inBoth, "link", "The text's action link is %.200q, but the HTML's is %.200q.", inText, inHTML)
	default:
		c.add(bodiesDiffer, Warning, inBoth, "link", "The text's main link is %.200q, but the HTML's is %.200q.", inText, inHTML)
	}
}

func hasLink(body *extract.Mail, link string) bool {
	want := essence(link)
	return slices.ContainsFunc(body.Links(), func(l extract.Link) bool { return essence(l.URL) == want })
}

// essence leaves out the ways in which two spellings of one link differ.
func essence(link string) string {
	link = weburl.WithoutTracking(strings.ReplaceAll(link, "&amp;", "&")) // broken_link reports that
	page, query, _ := strings.Cut(link, "?")
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		parameters[i] = unescaped(parameter)
	}
	slices.Sort(parameters)
	return strings.TrimSuffix(unescaped(page), "/") + "?" + strings.Join(parameters, "&")
}
