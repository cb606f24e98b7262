package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxEndTagReach bounds the search for an end tag's element, so that stray end tags cost constant time.
const maxEndTagReach = 64

// element is an open element. Its style includes what it inherits.
type element struct {
	tag   atom.Atom
	style style
	gap   gap
	gone  bool
}

// htmlReader turns tokens into a page in one pass, keeping only the stack of open elements.
type htmlReader struct {
	pageWriter
	tokens    *html.Tokenizer
	open      []element
	sheet     stylesheet
	inline    map[string]style
	lateRules bool // a style element came after text that it may hide
	base      string
	link      *anchor
	linkDepth int
}

func readHTML(source string) *page {
	if source == "" {
		return &page{}
	}
	r := scanHTML(source, stylesheet{})
	if r.lateRules {
		r = scanHTML(source, r.sheet)
	}
	r.page.text = string(r.out)
	r.resolveLinks()
	r.page.linkWrittenURLs()
	return &r.page
}

func scanHTML(source string, sheet stylesheet) *htmlReader {
	r := &htmlReader{tokens: html.NewTokenizer(strings.NewReader(source)), sheet: sheet, inline: map[string]style{}}
	r.open = make([]element, 1, 32)
	r.out = make([]byte, 0, min(len(source), 1024))
	for {
		switch kind := r.tokens.Next(); kind {
		case html.ErrorToken:
			r.closeTo(1)
			return r
		case html.TextToken:
			r.characters()
		case html.StartTagToken, html.SelfClosingTagToken:
			r.startTag(kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			r.endTag()
		}
	}
}

func (r *htmlReader) top() element { return r.open[len(r.open)-1] }

func (r *htmlReader) characters() {
	switch e := r.top(); {
	case e.tag == atom.Style:
		r.sheet.add(string(r.tokens.Text()))
		r.lateRules = r.lateRules || len(r.out) > 0 && len(r.sheet) > 0
	case e.gone || e.style.has(invisible|tinyFont), e.style.has(inkless) && r.link == nil:
	case e.style.has(outlookHidden) && r.link == nil:
		// A link hidden from Outlook alone is the button that every other client shows.
	default:
		r.write(r.tokens.Text(), e.style)
	}
}

func (r *htmlReader) startTag(selfClosing bool) {
	name, hasAttributes := r.tokens.TagName()
	tag := atom.Lookup(name)
	attrs := r.attributes(tag, hasAttributes)
	for endsImplicitly(r.top().tag, tag) {
		r.closeTo(len(r.open) - 1)
	}
	if tag == atom.A && r.link != nil {
		r.closeTo(r.linkDepth)
	}
	e := r.child(tag, attrs.style)
	r.separate(e.gap)
	switch tag {
	case atom.Noscript:
		r.tokens.NextIsNotRawText() // Mail clients run no scripts.
	case atom.Base:
		if r.base == "" {
			r.base = attrs.href
		}
	case atom.Br:
		if !e.gone {
			r.lineBreak()
		}
	case atom.Input:
		if !e.gone && !attrs.masked {
			r.write([]byte(attrs.value+" "), e.style)
		}
	case atom.A:
		r.startLink(e, attrs)
	case atom.Area:
		r.area(attrs)
	}
	if r.link != nil {
		r.link.button = r.link.button || tag == atom.Button || attrs.style.has(filled) && attrs.style.has(padded)
		if tag == atom.Img && r.link.label == "" {
			r.link.label = attrs.alt
		}
	}
	// Browsers ignore the slash of <div/>, but honour it in SVG and Office markup.
	if foreign := tag == 0 || tag == atom.Svg; !isVoid(tag) && (!selfClosing || !foreign) {
		r.open = append(r.open, e)
	}
}

func (r *htmlReader) child(tag atom.Atom, own style) element {
	const inherited = invisible | inkless | outlookHidden | tinyFont | stressed | struck | preformatted | buttonClass
	parent := r.top()
	e := element{tag: tag, style: (parent.style & inherited).with(own), gone: parent.gone || own.removes()}
	if !e.gone {
		e.gap = gapAround(tag)
		if e.gap < cellGap && own.has(displayBlock) {
			e.gap = lineGap
		} else if own.has(displayInline) && own.has(padded) {
			e.gap = max(e.gap, spaceGap)
		}
	}
	return e
}

func (r *htmlReader) endTag() {
	name, _ := r.tokens.TagName()
	tag := atom.Lookup(name)
	if tag == atom.Br {
		r.lineBreak()
	}
	for i := len(r.open) - 1; i > max(0, len(r.open)-maxEndTagReach); i-- {
		if r.open[i].tag == tag {
			r.closeTo(i)
			return
		}
		if r.open[i].tag == atom.Table {
			return // An end tag inside a table closes nothing outside it.
		}
	}
}

// closeTo closes elements until depth of them are left.
func (r *htmlReader) closeTo(depth int) {
	for _, e := range r.open[depth:] {
		r.separate(e.gap)
	}
	r.open = r.open[:depth]
	if r.link != nil && depth <= r.linkDepth {
		r.endLink()
	}
}
