package page

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxEndTagSearch bounds the search for an end tag's element, so that stray end tags cost constant time.
const maxEndTagSearch = 64

// element is an open element.
type element struct {
	tag     atom.Atom
	style   style // includes what it inherits
	gap     gap
	removed bool // it is not shown, and neither is anything in it
}

// htmlReader turns tokens into a page in one pass, keeping only the stack of open elements.
type htmlReader struct {
	pageWriter
	tokens       *html.Tokenizer
	open         []element // The first stands for the document, and is never closed.
	sheet        stylesheet
	hasLateRules bool // a style element came after text that it may hide
	hidden       strings.Builder
	baseHref     string
	link         *Link // the open link, if any
	linkDepth    int   // its index in open
}

// FromHTML reads an HTML body.
func FromHTML(source string) *Page {
	if source == "" {
		return &Page{}
	}
	r := readHTML(source, stylesheet{})
	if r.hasLateRules {
		r = readHTML(source, r.sheet)
	}
	return r.finish()
}

func (r *htmlReader) finish() *Page {
	p := r.page // a copy, so that the reader's buffers can be freed
	p.Text = r.out.String()
	p.Hidden = r.hidden.String()
	p.resolveLinks(r.baseHref)
	p.addWrittenURLs()
	return &p
}

func readHTML(source string, sheet stylesheet) *htmlReader {
	r := &htmlReader{
		tokens: newTokenizer(strings.NewReader(source)),
		open:   make([]element, 1, 32),
		sheet:  sheet,
	}
	r.out.Grow(min(len(source), 1024))
	for {
		kind := r.tokens.Next()
		size := len(r.tokens.Raw())
		r.reserve(size, len(source))
		if size >= maxTokenBytes {
			source = source[r.readLargeToken(source, kind):]
			r.tokens = resumeTokenizer(source, r.current().tag)
			continue
		}
		source = source[size:]
		switch kind {
		case html.ErrorToken:
			r.closeTo(1)
			return r
		case html.TextToken:
			r.text()
		case html.StartTagToken, html.SelfClosingTagToken:
			r.startTag(kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			r.endTag()
		}
	}
}

func (r *htmlReader) current() element { return r.open[len(r.open)-1] }

func (r *htmlReader) text() {
	e := r.current()
	switch {
	case e.tag == atom.Style:
		r.sheet.add(styleRules.get(r.tokens.Raw()))
		if r.out.Len() > 0 && len(r.sheet) > 0 {
			r.hasLateRules = true
		}
	case r.showsText(e):
		text := r.tokens.Raw()
		if bytes.IndexByte(text, '&') >= 0 {
			text = r.tokens.Text() // Decoding copies the text, so it is done only for entities.
		}
		r.write(text, e.style)
		if e.tag == atom.Span || e.tag == atom.Font || e.tag == atom.Em || e.tag == atom.I {
			r.markLoneWord(text)
		}
	case e.tag != atom.Script && e.tag != atom.Title && r.hidden.Len() < maxHiddenBytes:
		r.hidden.Write(r.tokens.Text())
	}
}

func (r *htmlReader) showsText(e element) bool {
	if e.removed || e.style.has(visibilityHidden|tinyFont) {
		return false
	}
	// A link hidden from Outlook alone is the button that every other client shows.
	return r.link != nil || !e.style.has(invisibleText|hiddenInOutlook)
}

func (r *htmlReader) startTag(selfClosing bool) {
	name, hasAttributes := r.tokens.TagName()
	tag := atom.Lookup(name)
	attrs := r.attributes(tag, hasAttributes)
	for endsImplicitly(r.current().tag, tag) {
		r.closeTo(len(r.open) - 1)
	}
	if tag == atom.A && r.link != nil {
		r.closeTo(r.linkDepth)
	}
	e := r.current().child(tag, attrs.style)
	r.separate(e.gap)
	r.applyTag(e, attrs)
	if r.link != nil {
		r.describeLink(tag, attrs)
	}
	// Browsers ignore the slash of <div/>, but honour it in SVG and Office markup.
	isForeign := tag == 0 || tag == atom.Svg
	if isVoid(tag) || selfClosing && isForeign || len(r.open) == maxOpenElements {
		return
	}
	r.open = append(r.open, e)
}

// applyTag handles the tags that do more than style their content.
func (r *htmlReader) applyTag(e element, attrs attributes) {
	switch e.tag {
	case atom.Noscript:
		r.tokens.NextIsNotRawText() // Mail clients run no scripts.
	case atom.Base:
		if r.baseHref == "" {
			r.baseHref = attrs.href
		}
	case atom.Br:
		if !e.removed {
			r.lineBreak()
		}
	case atom.Input:
		if !e.removed && !attrs.hidesValue {
			r.write([]byte(attrs.value+" "), e.style)
		}
	case atom.A:
		r.startLink(e, attrs)
	case atom.Area:
		r.addImageMapLink(attrs)
	}
}

func (parent element) child(tag atom.Atom, own style) element {
	e := element{
		tag:     tag,
		style:   (parent.style & inherited).with(own),
		removed: parent.removed || own.removesElement(),
	}
	if e.removed {
		return e
	}
	e.gap = gapAround(tag)
	if e.gap < cellGap && own.has(displayBlock) {
		e.gap = lineGap
	} else if own.has(displayInline) && own.has(padded) {
		e.gap = max(e.gap, spaceGap)
	}
	return e
}

func (r *htmlReader) endTag() {
	name, _ := r.tokens.TagName()
	tag := atom.Lookup(name)
	if tag == atom.Br {
		r.lineBreak()
	}
	for i := len(r.open) - 1; i > max(0, len(r.open)-maxEndTagSearch); i-- {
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
