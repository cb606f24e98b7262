package templates

import (
	"net/url"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// inBrowser are the schemes whose URLs hold or reach content of the browser's own, rather than name a site or an app.
var inBrowser = []string{"javascript", "vbscript", "data", "blob", "file", "filesystem", "about", "view-source", "cid"}

// CanOpen reports whether a URL from a mail may be a link: it is absolute, and can run no script.
func CanOpen(link string) bool {
	scheme, _, found := strings.Cut(link, ":")
	parsed, err := url.Parse(scheme + ":")
	return found && err == nil && len(parsed.Scheme) == len(scheme) && !slices.Contains(inBrowser, parsed.Scheme)
}

// linkified cuts plain text into runs of words and the URLs between them.
func linkified(text string) []extract.Link {
	var runs []extract.Link
	done := 0
	for _, match := range weburl.Find(text) {
		words := extract.Link{Text: text[done:match.Start]}
		link := extract.Link{URL: match.URL, Text: text[match.Start:match.End]}
		runs = append(runs, words, link)
		done = match.End
	}
	return append(runs, extract.Link{Text: text[done:]})
}
