package check

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/cid"
	"github.com/catcher-mail/catcher/internal/weburl"
)

const maxLabelBytes = 2000

// markupReader reads the source as its author wrote it. Package page reads the same HTML as a person sees it, and
// drops what these rules need.
type markupReader struct {
	markup
	tokens      *html.Tokenizer
	line        int
	justOpened  atom.Atom // by the token before
	openAnchor  *anchor
	sampleDepth int
	sample      strings.Builder
}

func readMarkup(source string) *markup {
	r := &markupReader{tokens: html.NewTokenizer(strings.NewReader(source)), line: 1}
	offset := 0
	for r.tokens.Next() != html.ErrorToken {
		raw := source[offset : offset+len(r.tokens.Raw())]
		r.read(r.tokens.Token(), raw)
		offset += len(raw)
		r.line += strings.Count(raw, "\n")
	}
	r.endSample()
	return &r.markup
}

func (r *markupReader) read(t html.Token, raw string) {
	r.usage.AddToken(t, r.line)
	opened := atom.Atom(0)
	switch {
	case isTextReadAsTag(t, raw):
		r.textRuns = append(r.textRuns, textRun{text: raw, line: r.line})
	case t.Type == html.TextToken:
		r.text(t.Data)
	case t.Type == html.CommentToken && strings.HasPrefix(t.Data, "[if"):
		r.addOutlookLinks(t.Data)
	case t.Type == html.StartTagToken || t.Type == html.SelfClosingTagToken:
		r.startTag(t)
		opened = t.DataAtom
	case t.Type == html.EndTagToken:
		r.endTag(t.DataAtom)
	}
	r.justOpened = opened
}

// isTextReadAsTag reports whether the token is a program's output that only looks like markup, and so is not shown.
func isTextReadAsTag(t html.Token, raw string) bool {
	if t.Type == html.TextToken {
		return false
	}
	isGo := raw == "<no value>" || raw == "<nil>"
	isPHP := strings.HasPrefix(raw, "<?php") || strings.HasPrefix(raw, "<?=")
	isPython := t.Type == html.StartTagToken && t.DataAtom == 0 && strings.Contains(raw, " at 0x")
	return isGo || isPHP || isPython
}

func isSampleTag(tag atom.Atom) bool {
	return tag == atom.Code || tag == atom.Pre || tag == atom.Samp || tag == atom.Kbd || tag == atom.Tt
}

func (r *markupReader) text(text string) {
	switch {
	case r.justOpened == atom.Style:
		r.usage.AddSheet(text, r.line)
		r.addCSSImages(text)
		return
	case r.justOpened == atom.Script: // such as JSON-LD
		return
	case r.sampleDepth > 0:
		r.sample.WriteString(text)
	}
	if strings.TrimSpace(text) != "" {
		r.textRuns = append(r.textRuns, textRun{text: text, line: r.line, isInSample: r.sampleDepth > 0})
	}
	if r.openAnchor != nil && len(r.openAnchor.label) < maxLabelBytes {
		r.openAnchor.label += text
	}
}

func (r *markupReader) startTag(t html.Token) {
	switch {
	case t.DataAtom == atom.A || t.DataAtom == atom.Area:
		r.addAnchor(t)
	case t.DataAtom == atom.Img:
		r.addImage(t)
	case t.DataAtom == atom.Base && weburl.IsWeb(attribute(t, "href")):
		r.hasBase = true
	case t.DataAtom == atom.Noscript:
		r.tokens.NextIsNotRawText() // Mail clients run no scripts.
	case isSampleTag(t.DataAtom):
		r.sampleDepth++
	case t.DataAtom == atom.Br && r.sampleDepth > 0:
		r.sample.WriteByte(' ')
	}
	if background := attribute(t, "background"); background != "" && background[0] != '#' {
		r.images = append(r.images, image{src: background, line: r.line})
	}
	r.addCSSImages(attribute(t, "style"))
}

func (r *markupReader) endTag(tag atom.Atom) {
	switch {
	case tag == atom.A || tag == atom.Td:
		r.openAnchor = nil
	case isSampleTag(tag) && r.sampleDepth > 0:
		r.sampleDepth--
		if r.sampleDepth == 0 {
			r.endSample()
		}
	}
}

func (r *markupReader) endSample() {
	if r.sample.Len() > 0 {
		r.samples = append(r.samples, chars.OneLine(r.sample.String()))
		r.sample.Reset()
	}
}

func (r *markupReader) addAnchor(t html.Token) {
	r.openAnchor = nil
	href, hasHref := lookUpAttribute(t, "href")
	isJumpTarget := !hasHref && (attribute(t, "name") != "" || attribute(t, "id") != "")
	if isJumpTarget {
		return
	}
	a := &anchor{href: href, hasHref: hasHref, line: r.line}
	r.anchors = append(r.anchors, a)
	if t.DataAtom == atom.A {
		r.openAnchor = a
	}
}

func (r *markupReader) addImage(t html.Token) {
	alt, hasAlt := lookUpAttribute(t, "alt")
	var sources []string
	if src := attribute(t, "src"); src != "" {
		sources = append(sources, src)
	}
	for _, candidate := range weburl.ParseSrcset(attribute(t, "srcset")) {
		sources = append(sources, candidate.URL)
	}
	r.images = append(r.images, image{
		src:      cmp.Or(sources...),
		line:     r.line,
		needsAlt: !hasAlt && !isDecorative(t),
		anchor:   r.openAnchor,
	})
	for i := 1; i < len(sources); i++ {
		r.images = append(r.images, image{src: sources[i], line: r.line})
	}
	if alt != "" {
		r.textRuns = append(r.textRuns, textRun{text: alt, line: r.line})
	}
}

// addCSSImages takes only cid: URLs, since other url() values may be fonts or imports.
func (r *markupReader) addCSSImages(css string) {
	for {
		_, rest, found := strings.Cut(css, "url(")
		if !found {
			return
		}
		argument, rest, _ := strings.Cut(rest, ")")
		if src := strings.Trim(argument, `"' `); cid.IsURL(src) {
			r.images = append(r.images, image{src: src, line: r.line})
		}
		css = rest
	}
}

// addOutlookLinks reads the buttons that only Outlook draws, which are inside a conditional comment.
func (r *markupReader) addOutlookLinks(comment string) {
	if !strings.Contains(comment, "href") {
		return
	}
	tokens := html.NewTokenizer(strings.NewReader(comment))
	for tokens.Next() != html.ErrorToken {
		t := tokens.Token()
		href := attribute(t, "href")
		if href != "" && (t.DataAtom == atom.A || strings.HasPrefix(t.Data, "v:")) {
			r.anchors = append(r.anchors, &anchor{href: href, hasHref: true, line: r.line})
			r.openAnchor = nil
		}
	}
}
