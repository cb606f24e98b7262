package check

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/catcher-mail/catcher/internal/check/support"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// markup is what the HTML's source has and a reader's view of it lacks: raw URLs, lines, and words that are not shown.
type markup struct {
	anchors  []anchor
	images   []image
	passages []passage // every run of text, with hidden preview text, titles and alt text
	samples  []string  // the content of each code element and the like
	hasBase  bool
	usage    support.Usage
}

type anchor struct {
	href    string
	hasHref bool
	label   string
	line    int
}

type image struct {
	src      string
	line     int
	needsAlt bool
	anchor   int // the link that it is in, from 1
}

type passage struct {
	text     string
	line     int
	inSample bool
}

type markupReader struct {
	markup
	tokens      *html.Tokenizer
	line        int
	opened      atom.Atom // by the token before
	inAnchor    bool
	sampleDepth int
	sample      strings.Builder
}

func readMarkup(source string) *markup {
	r := &markupReader{tokens: html.NewTokenizer(strings.NewReader(source)), line: 1}
	for offset := 0; r.tokens.Next() != html.ErrorToken; {
		raw := source[offset : offset+len(r.tokens.Raw())]
		r.read(r.tokens.Token(), raw)
		offset, r.line = offset+len(raw), r.line+strings.Count(raw, "\n")
	}
	r.endSample()
	return &r.markup
}

func (r *markupReader) read(t html.Token, raw string) {
	r.usage.AddToken(t, r.line)
	opened := atom.Atom(0)
	switch {
	case isSwallowedText(t, raw):
		r.passages = append(r.passages, passage{text: raw, line: r.line})
	case t.Type == html.TextToken:
		r.text(t.Data)
	case t.Type == html.CommentToken && strings.HasPrefix(t.Data, "[if"):
		r.outlookLinks(t.Data)
	case t.Type == html.StartTagToken || t.Type == html.SelfClosingTagToken:
		r.startTag(t)
		opened = t.DataAtom
	case t.DataAtom == atom.A || t.DataAtom == atom.Td:
		r.inAnchor = false
	case isSample(t.DataAtom) && r.sampleDepth > 0:
		if r.sampleDepth--; r.sampleDepth == 0 {
			r.endSample()
		}
	}
	r.opened = opened
}

// isSwallowedText reports whether the token is a program's output that only looks like markup, and so is not shown.
func isSwallowedText(t html.Token, raw string) bool {
	return t.Type != html.TextToken && (raw == "<no value>" || raw == "<nil>" || strings.HasPrefix(raw, "<?php") ||
		strings.HasPrefix(raw, "<?=") || t.DataAtom == 0 && t.Type == html.StartTagToken && strings.Contains(raw, " at 0x"))
}

func isSample(tag atom.Atom) bool {
	return tag == atom.Code || tag == atom.Pre || tag == atom.Samp || tag == atom.Kbd || tag == atom.Tt
}

func (r *markupReader) text(text string) {
	switch {
	case r.opened == atom.Style:
		r.usage.AddSheet(text, r.line)
		r.cssImages(text)
		return
	case r.opened == atom.Script: // such as JSON-LD
		return
	case r.sampleDepth > 0:
		r.sample.WriteString(text)
	}
	if strings.TrimSpace(text) != "" {
		r.passages = append(r.passages, passage{text, r.line, r.sampleDepth > 0})
	}
	const longestLabel = 2000
	if last := len(r.anchors) - 1; r.inAnchor && len(r.anchors[last].label) < longestLabel {
		r.anchors[last].label += text
	}
}

func (r *markupReader) endSample() {
	if r.sample.Len() > 0 {
		r.samples = append(r.samples, oneLine(r.sample.String()))
		r.sample.Reset()
	}
}

func (r *markupReader) startTag(t html.Token) {
	href, hasHref := attribute(t, "href")
	switch {
	case t.DataAtom == atom.A || t.DataAtom == atom.Area:
		if r.inAnchor = hasHref || valueOf(t, "name")+valueOf(t, "id") == ""; r.inAnchor {
			r.anchors = append(r.anchors, anchor{href: href, hasHref: hasHref, line: r.line})
		}
		r.inAnchor = r.inAnchor && t.DataAtom == atom.A
	case t.DataAtom == atom.Img:
		r.image(t)
	case t.DataAtom == atom.Base:
		r.hasBase = r.hasBase || weburl.IsWeb(href)
	case t.DataAtom == atom.Noscript:
		r.tokens.NextIsNotRawText() // mail clients run no scripts
	case isSample(t.DataAtom):
		r.sampleDepth++
	case t.DataAtom == atom.Br && r.sampleDepth > 0:
		r.sample.WriteByte(' ')
	}
	if background := valueOf(t, "background"); background != "" && background[0] != '#' {
		r.images = append(r.images, image{src: background, line: r.line})
	}
	r.cssImages(valueOf(t, "style"))
}

func (r *markupReader) image(t html.Token) {
	alt, hasAlt := attribute(t, "alt")
	img := image{src: cmp.Or(valueOf(t, "src"), firstWord(valueOf(t, "srcset"))), line: r.line, needsAlt: !hasAlt && !isDecorative(t)}
	if r.inAnchor {
		img.anchor = len(r.anchors)
	}
	r.images = append(r.images, img)
	if alt != "" {
		r.passages = append(r.passages, passage{text: alt, line: r.line})
	}
}

// isDecorative reports whether an image is a tracking pixel or a spacer, or is marked as meaning nothing.
func isDecorative(t html.Token) bool {
	style := ";" + strings.ReplaceAll(valueOf(t, "style"), " ", "")
	for _, side := range []string{"width", "height"} {
		if size := strings.TrimSuffix(valueOf(t, side), "px"); size == "0" || size == "1" || strings.Contains(style, ";"+side+":1px") {
			return true
		}
	}
	role := valueOf(t, "role")
	return role == "presentation" || role == "none" || valueOf(t, "aria-hidden") == "true" || strings.Contains(style, "display:none")
}

// cssImages takes only cid: URLs, since other url() values may be fonts or imports.
func (r *markupReader) cssImages(css string) {
	for _, rest, found := strings.Cut(css, "url("); found; _, rest, found = strings.Cut(rest, "url(") {
		var src string
		src, rest, _ = strings.Cut(rest, ")")
		if src = strings.Trim(src, `"' `); strings.HasPrefix(src, "cid:") {
			r.images = append(r.images, image{src: src, line: r.line})
		}
	}
}

// outlookLinks reads the buttons that only Outlook draws, which are inside a conditional comment.
func (r *markupReader) outlookLinks(comment string) {
	if !strings.Contains(comment, "href") {
		return
	}
	for tokens := html.NewTokenizer(strings.NewReader(comment)); tokens.Next() != html.ErrorToken; {
		if t := tokens.Token(); valueOf(t, "href") != "" && (t.DataAtom == atom.A || strings.HasPrefix(t.Data, "v:")) {
			r.anchors, r.inAnchor = append(r.anchors, anchor{href: valueOf(t, "href"), hasHref: true, line: r.line}), false
		}
	}
}
