package web

import (
	"cmp"
	"encoding/base64"
	"mime"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/cid"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/untrusted"
	"github.com/catcher-mail/catcher/internal/weburl"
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
	parts       cid.Index
	base        *url.URL // from the first <base> tag
	bytesLeft   int      // how much more may be inlined
	foundRemote bool
}

// Rewriting takes several copies of the HTML, and a browser could hardly show more.
const (
	maxPreviewBytes = 8 << 20
	cutNotice       = "<hr><p>catcher shows only the first 8 MB of this HTML. Download the mail to see the rest.</p>"
)

// forFrame returns a mail's HTML with its own images inlined, and with links that open in a new tab.
func forFrame(mail *message.Parsed) string {
	r := rewriter{parts: cid.NewIndex(mail), bytesLeft: maxInlinedBytes}
	page := r.rewritePage(chars.Head(mail.HTML, maxPreviewBytes))
	if len(mail.HTML) > maxPreviewBytes {
		page += cutNotice
	}
	return page
}

// hasRemoteContent reports whether allowing remote content would change the page. It only decides whether the
// inspector offers the button; the policy is what blocks requests.
func hasRemoteContent(mail *message.Parsed) bool {
	r := rewriter{parts: cid.NewIndex(mail)}
	r.rewritePage(chars.Head(mail.HTML, maxPreviewBytes))
	return r.foundRemote
}

func (r *rewriter) rewritePage(source string) string {
	var page strings.Builder
	parent := "" // the name of the previous token, if that was a start tag
	for t, raw := range tokens(source) {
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
		return r.importStylesheet(t)
	case t.Data == "meta" && strings.EqualFold(attribute(t, "name"), "color-scheme"):
		return colorSchemeStyle(attribute(t, "content"))
	case slices.Contains(droppedTags, t.Data):
		return ""
	case isAnchor(t):
		r.rewriteLink(&t)
	}
	for i, a := range t.Attr {
		switch {
		case a.Key == "style", a.Key == "media", a.Key == "sizes":
			t.Attr[i].Val = r.rewriteCSS(a.Val)
		case a.Key == "srcset":
			t.Attr[i].Val = r.rewriteSrcset(a.Val)
		case isResourceAttribute(t, a.Key):
			t.Attr[i].Val = r.resourceURL(strings.TrimSpace(a.Val))
		}
	}
	return t.String()
}

// importStylesheet replaces a <link> with an @import, which a browser loads only if the policy allows it.
func (r *rewriter) importStylesheet(link html.Token) string {
	style := html.Token{Type: html.StartTagToken, Data: "style"}
	if media := attribute(link, "media"); media != "" {
		style.Attr = []html.Attribute{{Key: "media", Val: r.rewriteCSS(media)}}
	}
	return style.String() + "@import " + cssURL(r.resourceURL(attribute(link, "href"))) + ";</style>"
}

// colorSchemeStyle replaces <meta name=color-scheme>, with which a mail asks for a dark page and light text.
func colorSchemeStyle(content string) string {
	schemes := slices.DeleteFunc(strings.Fields(strings.ToLower(content)), func(word string) bool {
		return word != "light" && word != "dark" && word != "only"
	})
	return "<style>:where(html){color-scheme:" + strings.Join(schemes, " ") + "}</style>"
}

func (r *rewriter) rewriteSrcset(srcset string) string {
	var candidates []string
	for _, candidate := range weburl.ParseSrcset(srcset) {
		candidates = append(candidates, strings.TrimSpace(r.resourceURL(candidate.URL)+" "+candidate.Descriptor))
	}
	return strings.Join(candidates, ", ")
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

// resourceURL turns the URL of one of the mail's parts into a data: URL, which needs no request and so no login.
// It makes other URLs absolute.
func (r *rewriter) resourceURL(link string) string {
	if link == "" || strings.HasPrefix(link, "#") {
		return link
	}
	absolute := r.absoluteURL(link)
	part := cmp.Or(r.parts.Part(link), r.parts.Part(absolute))
	if part == nil {
		if weburl.IsWeb(absolute) || strings.HasPrefix(absolute, "//") {
			r.foundRemote = true
		}
		return absolute
	}
	r.bytesLeft -= len(part.Encoded())
	if r.bytesLeft < 0 {
		return link
	}
	mediaType := mime.FormatMediaType(part.ContentType, nil)
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(part.Bytes())
}
