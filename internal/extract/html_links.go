package extract

import (
	"bytes"
	"slices"
	"strings"
)

func (r *htmlReader) startLink(e element, attrs attributes) {
	if attrs.href == "" {
		return
	}
	// A button is drawn on the link itself, or on the cell that holds it.
	cell := r.top().style
	button := e.style.has(filled|buttonClass) || cell.has(filled) && (e.style.has(padded) || cell.has(rounded) && r.pending >= cellGap)
	r.link = &anchor{span: span{start: len(r.out)}, url: attrs.href, button: button, hidden: e.gone || e.style.has(invisible)}
	r.linkDepth = len(r.open)
}

func (r *htmlReader) endLink() {
	a := *r.link
	words := bytes.TrimLeft(r.out[a.start:], " \t\n")
	a.span = span{len(r.out) - len(words), len(r.out)}
	if a.image = len(words) == 0; !a.image {
		a.label = oneLine(string(words))
	}
	r.page.anchors = append(r.page.anchors, a)
	r.link = nil
}

// area adds a link of an image map.
func (r *htmlReader) area(attrs attributes) {
	if r.link == nil {
		r.page.anchors = append(r.page.anchors, anchor{span: span{len(r.out), len(r.out)}, url: attrs.href, label: attrs.alt, image: true})
	}
}

// resolveLinks makes the links absolute, and drops those that cannot be opened.
func (r *htmlReader) resolveLinks() {
	base := parseBase(r.base)
	kept := r.page.anchors[:0]
	for _, a := range r.page.anchors {
		if a.url = resolve(base, a.url); a.url != "" {
			kept = append(kept, a)
		}
	}
	r.page.anchors = kept
}

// linkWrittenURLs adds the URLs that the HTML shows without linking them, as mail clients do.
func (p *page) linkWrittenURLs() {
	if !strings.Contains(p.text, "://") {
		return
	}
	var added []anchor
	for _, a := range writtenLinks(p.text) {
		if last, ok := p.lastLinkBefore(a.end); (!ok || last.end <= a.start) && strings.Contains(a.url, "://") {
			a.label = a.url
			added = append(added, a)
		}
	}
	p.anchors = append(p.anchors, added...)
	slices.SortStableFunc(p.anchors, func(a, b anchor) int { return a.start - b.start })
}
