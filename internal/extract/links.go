package extract

import (
	"math"
	"regexp"
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/page"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// Link is a URL and the words that the mail shows for it.
type Link struct {
	URL  string `json:"url"`
	Text string `json:"text"`
}

// LinkHint narrows the choice of link. Every field that is set must fit.
type LinkHint struct {
	Text        string // part of the link's words, ignoring case
	URLIncludes string
	URLRegex    *regexp.Regexp
	Host        string // exact, with or without a port
}

// Links returns every link of both bodies, in order and without repeats. It is never nil.
func (m *Mail) Links() []Link {
	links := []Link{}
	indexByURL := map[string]int{}
	for body := range m.eachBody {
		for _, link := range body.Links {
			i, seen := indexByURL[link.URL]
			if !seen {
				indexByURL[link.URL] = len(links)
				links = append(links, Link{URL: link.URL, Text: link.Label})
			} else if links[i].Text == "" {
				links[i].Text = link.Label
			}
		}
	}
	return links
}

// Link returns the best link that fits the hint, or "". With the zero hint that is the mail's action link,
// and never a logo, help, legal, social or unsubscribe link.
func (m *Mail) Link(hint LinkHint) string {
	hint.Text = fold.Case(chars.OneLine(hint.Text))
	best := ""
	bestScore := math.MinInt
	if hint == (LinkHint{}) {
		bestScore = minActionScore - 1
	}
	for body := range m.eachBody {
		for _, link := range hint.filter(body.Links) {
			score := scoreLink(body, link, m.subjectClasses(), m.hasCode)
			if score > bestScore {
				best = link.URL
				bestScore = score
			}
		}
		if bestScore >= convincingScore {
			break
		}
	}
	return best
}

func (m *Mail) hasCode() bool { return m.Code(CodeHint{}) != "" }

func (m *Mail) subjectClasses() wordClass {
	subject := m.subjectDocument()
	return subject.phrase(subject.all()).classes
}

func (h LinkHint) filter(links []page.Link) []page.Link {
	var fitting []page.Link
	for _, link := range links {
		if h.fits(link) {
			fitting = page.AppendBounded(fitting, link, maxScored)
		}
	}
	return fitting
}

// fits needs h.Text to be folded already.
func (h LinkHint) fits(link page.Link) bool {
	return strings.Contains(link.URL, h.URLIncludes) &&
		(h.Host == "" || weburl.HasHost(link.URL, h.Host)) &&
		(h.Text == "" || strings.Contains(fold.Case(link.Label), h.Text)) &&
		(h.URLRegex == nil || h.URLRegex.MatchString(link.URL))
}
