package templates

import (
	"net/url"
	"slices"
	"strings"

	"mvdan.cc/xurls/v2"

	"github.com/catcher-mail/catcher/internal/extract"
)

// inBrowser are the schemes whose URLs hold or reach content of the browser's own, rather than name a site or an app.
var inBrowser = []string{"javascript", "vbscript", "data", "blob", "file", "filesystem", "about", "view-source", "cid"}

// CanOpen reports whether a URL from a mail may be a link: it is absolute, and can run no script.
func CanOpen(link string) bool {
	scheme, _, found := strings.Cut(link, ":")
	parsed, err := url.Parse(scheme + ":")
	return found && err == nil && len(parsed.Scheme) == len(scheme) && !slices.Contains(inBrowser, parsed.Scheme)
}

// misleads reports whether a link's words are an address on another host than the one that it opens.
func misleads(link extract.Link) bool {
	shown, err := url.Parse(link.Text)
	target, targetErr := url.Parse(link.URL)
	return err == nil && targetErr == nil && shown.Host != "" && !strings.EqualFold(shown.Host, target.Host)
}

// linkified cuts plain text into runs of words and the URLs between them.
func linkified(text string) (runs []extract.Link) {
	done, at := 0, 0
	for line := range strings.Lines(text) {
		if strings.Contains(line, "://") {
			for _, found := range xurls.Strict().FindAllStringIndex(line, -1) {
				link := line[found[0]:found[1]]
				runs = append(runs, extract.Link{Text: text[done : at+found[0]]}, extract.Link{URL: link, Text: link})
				done = at + found[1]
			}
		}
		at += len(line)
	}
	return append(runs, extract.Link{Text: text[done:]})
}
