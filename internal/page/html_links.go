package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/weburl"
)

func (r *htmlReader) startLink(e element, attrs attributes) {
	if attrs.href == "" {
		return
	}
	r.link = &Link{
		Span:     Span{Start: r.out.Len()},
		URL:      attrs.href,
		IsButton: r.looksLikeButton(e.style),
		IsHidden: e.removed || e.style.has(visibilityHidden),
	}
	r.linkDepth = len(r.open)
}

// looksLikeButton reports whether a button is drawn on the link itself, or on the cell that holds it.
func (r *htmlReader) looksLikeButton(link style) bool {
	if link.has(filled | buttonClass) {
		return true
	}
	cell := r.current().style
	startsCell := r.pendingGap >= cellGap
	return cell.has(filled) && (link.has(padded) || cell.has(rounded) && startsCell)
}

// describeLink adds to the open link what a tag inside it shows.
func (r *htmlReader) describeLink(tag atom.Atom, attrs attributes) {
	if tag == atom.Button || attrs.style.has(filled) && attrs.style.has(padded) {
		r.link.IsButton = true
	}
	if tag == atom.Img && r.link.Label == "" {
		r.link.Label = attrs.alt
	}
}

func (r *htmlReader) endLink() {
	link := *r.link
	words := strings.TrimLeft(r.out.String()[link.Start:], " \t\n")
	link.Span = Span{r.out.Len() - len(words), r.out.Len()}
	link.IsImage = len(words) == 0
	if !link.IsImage {
		link.Label = chars.OneLine(chars.Head(words, maxLabelBytes))
	}
	r.page.Links = AppendBounded(r.page.Links, link, maxKept)
	r.link = nil
}

func (r *htmlReader) addImageMapLink(attrs attributes) {
	if r.link != nil {
		return
	}
	here := Span{r.out.Len(), r.out.Len()}
	link := Link{Span: here, URL: attrs.href, Label: attrs.alt, IsImage: true}
	r.page.Links = AppendBounded(r.page.Links, link, maxKept)
}

// resolveLinks makes the links absolute, and drops those that cannot be opened.
func (p *Page) resolveLinks(baseHref string) {
	base := weburl.ParseBase(baseHref)
	kept := p.Links[:0]
	for _, link := range p.Links {
		link.URL = weburl.Resolve(base, link.URL)
		if link.URL != "" {
			kept = append(kept, link)
		}
	}
	p.Links = kept
}

// addWrittenURLs links the URLs that the HTML shows without linking them, as mail clients do.
func (p *Page) addWrittenURLs() {
	if !strings.Contains(p.Text, "://") {
		return
	}
	var added []Link
	for match := range weburl.All(p.Text) {
		previous, ok := p.LinkBefore(match.End)
		isLinked := ok && previous.End > match.Start
		if !isLinked && strings.Contains(match.URL, "://") {
			link := Link{Span: Span{match.Start, match.End}, URL: match.URL, Label: match.URL}
			added = AppendBounded(added, link, maxKept)
		}
	}
	p.Links = append(p.Links, added...)
	slices.SortStableFunc(p.Links, func(a, b Link) int { return a.Start - b.Start })
}
