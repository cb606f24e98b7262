package extract

import (
	"sort"
	"strings"
)

// page is a body as a person sees it. In one made from HTML, a tab separates table cells.
type page struct {
	text     string
	anchors  []anchor // in reading order
	stressed []span   // bold, large or monospaced text, in order
	struck   []span   // crossed-out text, in order
	wrapped  bool     // it is plain text, whose lines may break in mid-sentence

	phrases map[span]phrase
}

// span is a range of bytes in a page's text.
type span struct{ start, end int }

// anchor is one place where a link appears.
type anchor struct {
	span
	url    string
	label  string
	button bool
	image  bool // it shows a picture and no words
	hidden bool
}

// spanAt returns the one of the ordered spans that covers the offset.
func spanAt(spans []span, offset int) (span, bool) {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].end > offset })
	if i < len(spans) && spans[i].start <= offset {
		return spans[i], true
	}
	return span{}, false
}

// linksBefore returns how many links start before the offset.
func (p *page) linksBefore(offset int) int {
	return sort.Search(len(p.anchors), func(i int) bool { return p.anchors[i].start >= offset })
}

func (p *page) lastLinkBefore(offset int) (span, bool) {
	if i := p.linksBefore(offset); i > 0 {
		return p.anchors[i-1].span, true
	}
	return span{}, false
}

func (p *page) firstLinkAfter(offset int) (span, bool) {
	if i := p.linksBefore(offset); i < len(p.anchors) {
		return p.anchors[i].span, true
	}
	return span{}, false
}

func (p *page) isInLink(s span) bool {
	link, ok := p.lastLinkBefore(s.start + 1)
	return ok && link.end > s.start
}

// withTargets returns the text with each link's URL after its words.
func (p *page) withTargets() string {
	var out strings.Builder
	done := 0
	for _, a := range p.anchors {
		if a.hidden || a.label == "" || a.label == strings.TrimPrefix(a.url, "mailto:") {
			continue
		}
		out.WriteString(p.text[done:a.end])
		done = a.end
		if a.image {
			out.WriteString("\n" + a.label + " (" + a.url + ")\n")
		} else {
			out.WriteString(" (" + a.url + ")")
		}
	}
	out.WriteString(p.text[done:])
	return strings.TrimSpace(out.String())
}
