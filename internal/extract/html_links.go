package extract

import "bytes"

func (r *htmlReader) startLink(e element, attrs attributes) {
	if attrs.href == "" {
		return
	}
	// A button is drawn on the link itself, or on the cell that holds it.
	drawn := attrs.style.has(filled) || attrs.style.has(padded) && r.top().style.has(filled)
	r.link = &anchor{span: span{start: len(r.out)}, url: attrs.href, button: attrs.button || drawn, hidden: e.gone || e.style.has(invisible)}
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
