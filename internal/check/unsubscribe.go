package check

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/check/links"
)

// unsubscribeURLs gives the URLs in angle brackets, without the white space that folding leaves (RFC 2369 section 2).
func (m Mail) unsubscribeURLs() (urls []string) {
	for _, rest := range strings.Split(m.Parsed.Get("List-Unsubscribe"), "<")[1:] {
		if link, _, closed := strings.Cut(rest, ">"); closed {
			urls = append(urls, strings.Join(strings.Fields(link), ""))
		}
	}
	return urls
}

// Links gives what the link check needs.
func (m Mail) Links() links.Mail {
	return links.Mail{Content: m.Content, Unsubscribe: m.unsubscribeURLs()}
}
