package extract

import (
	"math"
	"regexp"
	"strings"

	"github.com/catcher-mail/catcher/internal/fold"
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
	index := map[string]int{}
	for _, p := range m.bodies {
		for _, a := range p.anchors {
			if i, seen := index[a.url]; !seen {
				index[a.url] = len(links)
				links = append(links, Link{a.url, a.label})
			} else if links[i].Text == "" {
				links[i].Text = a.label
			}
		}
	}
	return links
}

// Link returns the best link that fits the hint, or "". With the zero hint that is the mail's action link,
// and never a logo, help, legal, social or unsubscribe link.
func (m *Mail) Link(h LinkHint) string {
	h.Text = fold.Case(oneLine(h.Text))
	best, bestScore := "", math.MinInt
	if h == (LinkHint{}) {
		bestScore = actionable - 1
	}
	for _, p := range m.bodies {
		var fitting []anchor
		for _, a := range p.anchors {
			if h.fits(a) {
				fitting = appendBounded(fitting, a)
			}
		}
		for _, a := range fitting {
			if score := p.linkScore(a, m.fromSubject().whole().senses); score > bestScore {
				best, bestScore = a.url, score
			}
		}
		if bestScore >= convincing {
			break
		}
	}
	return best
}

// fits wants h.Text already folded.
func (h LinkHint) fits(a anchor) bool {
	return strings.Contains(a.url, h.URLIncludes) &&
		(h.Host == "" || HasHost(a.url, h.Host)) &&
		(h.Text == "" || strings.Contains(fold.Case(a.label), h.Text)) &&
		(h.URLRegex == nil || h.URLRegex.MatchString(a.url))
}
