// Package page turns an HTML or plain-text body into what a person sees: its words, its links and its emphasis.
package page

import (
	"sort"
	"strings"
)

// Page is a body as a person sees it.
type Page struct {
	Text        string // In a page made from HTML, a tab separates table cells.
	Hidden      string // the text that styles hide, such as a preheader
	Links       []Link // in reading order
	Emphasized  Spans  // bold, large or monospaced text
	LoneWords   Spans  // words that have an inline element, such as a span, to themselves
	Struck      Spans  // crossed-out text
	IsPlainText bool   // so its lines may break in mid-sentence
}

// Link is one occurrence of a link in a page.
type Link struct {
	Span
	URL      string
	Label    string // its words, its image's alt text or, in plain text, the words before it
	IsButton bool
	IsImage  bool // it shows an image and no words
	IsHidden bool
}

// Span is a range of bytes in a page's text.
type Span struct{ Start, End int }

// Spans are in order and do not overlap.
type Spans []Span

// At returns the span that covers the offset.
func (spans Spans) At(offset int) (Span, bool) {
	if s, ok := spans.From(offset); ok && s.Start <= offset {
		return s, true
	}
	return Span{}, false
}

// From returns the span that covers the offset or, failing that, the next one.
func (spans Spans) From(offset int) (Span, bool) {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	if i == len(spans) {
		return Span{}, false
	}
	return spans[i], true
}

// Within returns the first span that lies inside outer.
func (spans Spans) Within(outer Span) (Span, bool) {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].Start >= outer.Start })
	if i < len(spans) && spans[i].End <= outer.End {
		return spans[i], true
	}
	return Span{}, false
}

// add appends s, as part of the last span if they touch.
func (spans *Spans) add(s Span) {
	if n := len(*spans); n > 0 && (*spans)[n-1].End == s.Start {
		(*spans)[n-1].End = s.End
		return
	}
	*spans = AppendBounded(*spans, s, maxKept)
}

// Slice returns the text of a span.
func (p *Page) Slice(s Span) string { return p.Text[s.Start:s.End] }

func (p *Page) countLinksBefore(offset int) int {
	return sort.Search(len(p.Links), func(i int) bool { return p.Links[i].Start >= offset })
}

// LinkBefore returns the last link that starts before the offset.
func (p *Page) LinkBefore(offset int) (Span, bool) {
	if i := p.countLinksBefore(offset); i > 0 {
		return p.Links[i-1].Span, true
	}
	return Span{}, false
}

// LinkAfter returns the first link that starts at or after the offset.
func (p *Page) LinkAfter(offset int) (Span, bool) {
	if i := p.countLinksBefore(offset); i < len(p.Links) {
		return p.Links[i].Span, true
	}
	return Span{}, false
}

// IsInLink reports whether the byte at the offset is part of a link.
func (p *Page) IsInLink(offset int) bool {
	link, ok := p.LinkBefore(offset + 1)
	return ok && link.End > offset
}

// Visible returns the text with a space between table cells. Offsets are the same as in Text.
func (p *Page) Visible() string { return strings.ReplaceAll(p.Text, "\t", " ") }

// VisibleWithURLs is Visible with each link's URL after its words.
func (p *Page) VisibleWithURLs() string {
	size := len(p.Text)
	for _, link := range p.Links {
		size += len(link.Label) + len(link.URL) + len("\n ()\n")
	}
	var out strings.Builder
	out.Grow(size)
	done := 0
	for _, link := range p.Links {
		showsItsURL := link.Label == strings.TrimPrefix(link.URL, "mailto:")
		if link.IsHidden || link.Label == "" || showsItsURL {
			continue
		}
		writeCells(&out, p.Text[done:link.End])
		done = link.End
		if link.IsImage {
			out.WriteString("\n" + link.Label + " (" + link.URL + ")\n")
		} else {
			out.WriteString(" (" + link.URL + ")")
		}
	}
	writeCells(&out, p.Text[done:])
	return strings.TrimSpace(out.String())
}

// writeCells writes text with a space between table cells.
func writeCells(out *strings.Builder, text string) {
	for {
		cell, rest, found := strings.Cut(text, "\t")
		out.WriteString(cell)
		if !found {
			return
		}
		out.WriteByte(' ')
		text = rest
	}
}
