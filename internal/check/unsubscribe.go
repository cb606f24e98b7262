package check

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/weburl"
)

const (
	unsubscribeHeader = "List-Unsubscribe"
	oneClickHeader    = "List-Unsubscribe-Post"
	oneClickValue     = "List-Unsubscribe=One-Click"
)

// checkUnsubscribe checks the one-click headers of RFC 8058, which Gmail and Yahoo ask of bulk mail.
func (c *checker) checkUnsubscribe() {
	if c.Parsed.Values(unsubscribeHeader) == nil {
		c.checkMissingUnsubscribe()
		return
	}
	at := inHeader(unsubscribeHeader)
	urls := c.Parsed.UnsubscribeURLs()
	for _, link := range urls {
		c.checkURL(link, "link", at)
	}
	oneClick := c.Parsed.Get(oneClickHeader)
	switch {
	case len(urls) == 0:
		c.add(badUnsubscribe, Warning, at, "",
			"The %s header %.120q has no URL in angle brackets.", unsubscribeHeader, c.Parsed.Get(unsubscribeHeader))
	case !slices.ContainsFunc(urls, takesOneClick):
		c.add(badUnsubscribe, Warning, at, "",
			"The %s header has no https URL, which one-click unsubscribing needs.", unsubscribeHeader)
	case oneClick == "":
		c.add(badUnsubscribe, Warning, inHeader(oneClickHeader), "",
			"One-click unsubscribing also needs the header %s: %s.", oneClickHeader, oneClickValue)
	case strings.TrimSpace(oneClick) != oneClickValue:
		c.add(badUnsubscribe, Warning, inHeader(oneClickHeader), "",
			"The %s header is %.120q, but must be %s.", oneClickHeader, oneClick, oneClickValue)
	}
}

func (c *checker) checkMissingUnsubscribe() {
	at := inHeader(unsubscribeHeader)
	precedence := strings.ToLower(c.Parsed.Get("Precedence"))
	switch {
	case c.Parsed.Get(oneClickHeader) != "":
		c.add(badUnsubscribe, Warning, at, "",
			"There is a %s header, but no %s header to name the URL.", oneClickHeader, unsubscribeHeader)
	case !c.offersToUnsubscribe():
		// Nothing suggests that it is bulk mail.
	case precedence == "bulk" || precedence == "list":
		c.add(badUnsubscribe, Warning, at, "",
			"This bulk mail has no %s header, which Gmail and Yahoo require.", unsubscribeHeader)
	default:
		c.add(badUnsubscribe, Info, at, "",
			"The mail has an unsubscribe link but no %s header, which Gmail and Yahoo require of bulk mail.",
			unsubscribeHeader)
	}
}

func (c *checker) offersToUnsubscribe() bool {
	return slices.ContainsFunc(c.Content.Links(), func(link extract.Link) bool {
		return extract.Unsubscribes(link.URL, link.Text)
	})
}

// takesOneClick allows plain http to a host that only a test has, such as localhost.
func takesOneClick(link string) bool {
	_, isPublic := publicsuffix.PublicSuffix(hostOf(link))
	return strings.HasPrefix(strings.ToLower(link), "https://") || weburl.IsWeb(link) && !isPublic
}
