package links

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// role is how a URL comes to be opened.
type role int

const (
	clicked     role = iota // a link
	redirected              // a redirect from a link or an image
	loaded                  // an image, whose name often has a hash that looks like a token
	afterAction             // a redirect from an action link that we were told to open
)

// guard keeps the check from using up a link that works only once. In doubt it skips the link.
type guard struct {
	Options
	actions, oneClicks pages
	codes              []string
}

func newGuard(m Mail, options Options) guard {
	text, html := m.Content.Bodies()
	textAction := text.Link(extract.LinkHint{})
	htmlAction := html.Link(extract.LinkHint{})
	return guard{
		Options:   options,
		actions:   pagesOf(withEmbeddedURLs(textAction, htmlAction)...),
		oneClicks: pagesOf(slices.Concat(m.Content.OneClickLinks(), m.Unsubscribe)...),
		codes:     m.Content.Codes(),
	}
}

func (g guard) isAction(u *url.URL) bool { return g.actions.has(u) }

// skip is why a link is not opened.
type skip struct {
	reason string // words that follow "it"
	option string // the option that overrides it, if there is one
}

// skip returns nil if opening u cannot use it up.
func (g guard) skip(u *url.URL, r role) *skip {
	link := u.String()
	switch {
	case g.isAction(u) && !g.OpenActionLink:
		return &skip{"is the action link or a copy of it, which opening may spend", OptionActionLink}
	case r == redirected && !g.OpenActionLink && g.mayAct(link) && !extract.Unsubscribes(link, ""):
		// Behind a click tracker, we do not know where the action link leads.
		return &skip{"has a token or names an action, so it may be where the action link leads", OptionActionLink}
	case g.actions.hasExactly(u), g.OpenOneClick:
		return nil
	case g.oneClicks.has(u), r != loaded && extract.Unsubscribes(link, ""):
		return &skip{"may unsubscribe, confirm or decline when opened", OptionOneClick}
	case (r == clicked || r == redirected) && g.mayAct(link):
		return &skip{"has a token or names an action, so it may work only once", OptionOneClick}
	}
	return nil
}

func (g guard) mayAct(link string) bool {
	hasCode := slices.ContainsFunc(g.codes, func(code string) bool { return strings.Contains(link, code) })
	return hasCode || extract.MayAct(link)
}

// withEmbeddedURLs adds the URLs that the links hold as parameters, as those of a click tracker do.
func withEmbeddedURLs(links ...string) []string {
	for _, link := range slices.Clone(links) {
		if u, err := url.Parse(link); err == nil {
			for _, values := range u.Query() {
				links = append(links, values...)
			}
		}
	}
	return links
}

// pages holds URLs by their path alone. A copy of a link may have other tracking parameters, which cannot all be
// known by name, and another name for the same host.
type pages map[string][]string

func pagesOf(links ...string) pages {
	p := pages{}
	for _, link := range links {
		if u, err := url.Parse(link); err == nil && weburl.IsWeb(link) {
			p[pageOf(u)] = append(p[pageOf(u)], weburl.WithoutTracking(u.String()))
		}
	}
	return p
}

func pageOf(u *url.URL) string {
	page := strings.ToLower(path.Clean("/" + u.Path))
	if page == "/" && strings.Contains(weburl.WithoutTracking(u.String()), "?") {
		return "/?" // not the home page
	}
	return page
}

func (p pages) has(u *url.URL) bool { return p[pageOf(u)] != nil }

func (p pages) hasExactly(u *url.URL) bool {
	return slices.Contains(p[pageOf(u)], weburl.WithoutTracking(u.String()))
}
