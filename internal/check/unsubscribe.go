package check

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// checkUnsubscribe checks the one-click headers of RFC 8058, which Gmail and Yahoo ask of bulk mail.
func (c *checker) checkUnsubscribe() {
	const list, post, oneClick = "List-Unsubscribe", "List-Unsubscribe-Post", "List-Unsubscribe=One-Click"
	warn := func(header, format string, args ...any) {
		c.add(badUnsubscribe, Warning, inHeader(header), "", format, args...)
	}
	urls, postValue := c.Parsed.UnsubscribeURLs(), c.Parsed.Get(post)
	for _, link := range urls {
		c.checkURL(link, "link", inHeader(list))
	}
	switch hasList := c.Parsed.Values(list) != nil; {
	case !hasList && postValue != "":
		warn(list, "There is a %s header, but no %s header to name the URL.", post, list)
	case !hasList && isOneOf(strings.ToLower(c.Parsed.Get("Precedence")), "bulk list") && c.offersToUnsubscribe():
		warn(list, "This bulk mail has no %s header, which Gmail and Yahoo require.", list)
	case !hasList && c.offersToUnsubscribe():
		c.add(badUnsubscribe, Info, inHeader(list), "", "The mail has an unsubscribe link but no %s header, which Gmail and Yahoo require of bulk mail.", list)
	case !hasList:
	case len(urls) == 0:
		warn(list, "The %s header %.120q has no URL in angle brackets.", list, c.Parsed.Get(list))
	case !slices.ContainsFunc(urls, takesOneClick):
		warn(list, "The %s header has no https URL, which one-click unsubscribing needs.", list)
	case postValue == "":
		warn(post, "One-click unsubscribing also needs the header %s: %s.", post, oneClick)
	case strings.TrimSpace(postValue) != oneClick:
		warn(post, "The %s header is %.120q, but must be %s.", post, postValue, oneClick)
	}
}

func (c *checker) offersToUnsubscribe() bool {
	return slices.ContainsFunc(c.Content.Links(), func(l extract.Link) bool { return extract.Unsubscribes(l.URL, l.Text) })
}

// takesOneClick allows plain http to a host that only a test has, such as localhost.
func takesOneClick(link string) bool {
	_, isPublic := publicsuffix.PublicSuffix(hostOf(link))
	return strings.HasPrefix(strings.ToLower(link), "https://") || weburl.IsWeb(link) && !isPublic
}
