package web

import (
	"encoding/base64"
	"mime"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/catcher-mail/catcher/internal/cid"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/untrusted"
	"github.com/catcher-mail/catcher/web/templates"
)

// The frame's sandbox and policy stop script and requests. This file does what they cannot: browsers open connections
// for <link rel=preconnect> and for frames despite the policy, and cannot load cid: URLs.

var droppedTags = []string{"link", "meta", "base", "iframe", "frame", "object", "embed", "script"}

// linkAttributes are removed from every link, and set again if the link is safe to open.
var linkAttributes = []string{"href", "xlink:href", "target", "rel", "ping"}

// maxInlinedBytes limits the page's size, since a mail can refer to one large image any number of times.
const maxInlinedBytes = 64 << 20

type rewriter struct {
	parts        cid.Index
	base         *url.URL // from the first <base> tag
	inlinedBytes int
}

// forFrame returns a mail's HTML with its own images inlined, and with links that open in a new tab.
func forFrame(mail *message.Parsed) string {
	r := rewriter{parts: cid.NewIndex(mail)}
	var page strings.Builder
	parent := "" // the name of the previous token, if that was a start tag
	for t, raw := range tokens(mail.HTML) {
		isText := t.Type == html.TextToken
		switch {
		case t.Type == html.CommentToken:
			// dropped
		case isText && (parent == "script" || parent == "iframe"):
			// dropped with its tag
		case isText && parent == "style":
			page.WriteString(r.rewriteCSS(raw))
		case isStartTag(t):
			page.WriteString(r.rewriteTag(t))
		default:
			page.WriteString(raw)
		}
		parent = ""
		if isStartTag(t) {
			parent = t.Data
		}
	}
	// A browser may see a tag where the tokenizer saw text, as in a <style> inside <svg>. Disarm covers those too.
	return untrusted.Disarm(page.String())
}

func (r *rewriter) rewriteTag(t html.Token) string {
	switch {
	case t.Data == "base" && r.base == nil:
		r.base, _ = url.Parse(attribute(t, "href"))
		return ""
	case isStylesheet(t):
		return r.importStylesheet(attribute(t, "href"))
	case slices.Contains(droppedTags, t.Data):
		return ""
	case isAnchor(t):
		r.rewriteLink(&t)
	}
	for i, a := range t.Attr {
		if a.Key == "style" {
			t.Attr[i].Val = r.rewriteCSS(a.Val)
		} else if isResourceAttribute(t, a.Key) {
			t.Attr[i].Val = r.resourceURL(strings.TrimSpace(a.Val))
		}
	}
	return t.String()
}

// importStylesheet replaces a <link> with an @import, which a browser loads only if the policy allows it.
func (r *rewriter) importStylesheet(href string) string {
	escaper := strings.NewReplacer(`"`, "%22", "<", "%3C", `\`, "%5C")
	return `<style>@import "` + escaper.Replace(r.resourceURL(href)) + `";</style>`
}

func (r *rewriter) rewriteLink(t *html.Token) {
	href := attribute(*t, "href")
	link := r.absoluteURL(href)
	t.Attr = slices.DeleteFunc(t.Attr, func(a html.Attribute) bool {
		return slices.Contains(linkAttributes, a.Key)
	})
	switch {
	case strings.HasPrefix(href, "#"):
		t.Attr = append(t.Attr, html.Attribute{Key: "href", Val: href})
	case href != "" && templates.CanOpen(link):
		t.Attr = append(t.Attr,
			html.Attribute{Key: "href", Val: link},
			html.Attribute{Key: "target", Val: "_blank"},
			html.Attribute{Key: "rel", Val: "noopener noreferrer"},
		)
	}
}

func (r *rewriter) absoluteURL(link string) string {
	if r.base == nil || templates.CanOpen(link) {
		return link
	}
	resolved, err := r.base.Parse(link)
	if err != nil {
		return link
	}
	return resolved.String()
}

func (r *rewriter) rewriteCSS(css string) string {
	return cid.ReplaceAll(css, r.resourceURL)
}

// resourceURL turns a cid: URL into a data: URL, which needs no request and so no login. It makes others absolute.
func (r *rewriter) resourceURL(link string) string {
	part := r.parts.Part(link)
	if part == nil {
		return r.absoluteURL(link)
	}
	r.inlinedBytes += len(part.Encoded())
	if r.inlinedBytes > maxInlinedBytes {
		return link
	}
	mediaType := mime.FormatMediaType(part.ContentType, nil)
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(part.Bytes())
}
