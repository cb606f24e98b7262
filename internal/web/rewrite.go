package web

import (
	"encoding/base64"
	"iter"
	"mime"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/untrusted"
	"github.com/catcher-mail/catcher/web/templates"
)

// The frame's sandbox and policy stop script and requests. This file does what they cannot: browsers open connections
// for <link rel=preconnect> and for frames whatever the policy says, and know nothing of cid: URLs.

var droppedTags = []string{"link", "meta", "base", "iframe", "frame", "object", "embed", "script"}

// inlineBudget bounds the page, since a mail can name one large image any number of times.
const inlineBudget = 64 << 20

var (
	cssContentID = lazyPattern(`(?i)\bcid:[^\s"')]+`)
	cssRemote    = lazyPattern(`(?i)(url\(|@import)[\s"']*(https?:|//)`)
	remoteURL    = lazyPattern(`(?i)(^|,)\s*(https?:|//)`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// tokens yields each token of a page with the text that it was written as.
func tokens(page string) iter.Seq2[html.Token, string] {
	return func(yield func(html.Token, string) bool) {
		for z := html.NewTokenizer(strings.NewReader(page)); z.Next() != html.ErrorToken; {
			raw := string(z.Raw())
			token := z.Token()
			if token.Type == html.StartTagToken && token.Data == "noscript" {
				z.NextIsNotRawText() // script is off, so its content is markup
			}
			if !yield(token, raw) {
				return
			}
		}
	}
}

func isStart(t html.Token) bool {
	return t.Type == html.StartTagToken || t.Type == html.SelfClosingTagToken
}

func attribute(t html.Token, name string) string {
	if i := slices.IndexFunc(t.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return strings.TrimSpace(t.Attr[i].Val)
	}
	return ""
}

func isStylesheet(t html.Token) bool {
	return t.Data == "link" && strings.EqualFold(attribute(t, "rel"), "stylesheet")
}

func isAnchor(t html.Token) bool { return t.Data == "a" || t.Data == "area" }

// loads reports whether an attribute holds the address of something to show.
func loads(t html.Token, name string) bool {
	switch name {
	case "src", "srcset", "background", "poster":
		return true
	case "href", "xlink:href":
		return t.Data == "image"
	}
	return false
}

// hasRemoteContent reports whether allowing remote content would change anything. It decides only whether to offer that.
func hasRemoteContent(page string) bool {
	inStyle := false
	for t, raw := range tokens(page) {
		if inStyle && cssRemote().MatchString(raw) || isStylesheet(t) {
			return true
		}
		inStyle = isStart(t) && t.Data == "style"
		for _, a := range t.Attr {
			switch {
			case t.Data == "base" && a.Key == "href",
				a.Key == "style" && strings.Contains(a.Val, "//") && cssRemote().MatchString(a.Val),
				loads(t, a.Key) && !slices.Contains(droppedTags, t.Data) && remoteURL().MatchString(a.Val):
				return true
			}
		}
	}
	return false
}

type rewriter struct {
	mail    *message.Parsed
	base    *url.URL
	inlined int
}

// forFrame gives a mail's HTML with its own images inside it, and links that open in a new tab.
func forFrame(mail *message.Parsed) string {
	r := rewriter{mail: mail}
	var page strings.Builder
	opened := "" // the tag whose content comes next
	for t, raw := range tokens(mail.HTML) {
		switch {
		case t.Type == html.TextToken && (opened == "script" || opened == "iframe"), t.Type == html.CommentToken:
		case t.Type == html.TextToken && opened == "style":
			page.WriteString(r.css(raw))
		case isStart(t):
			page.WriteString(r.tag(t))
		default:
			page.WriteString(raw)
		}
		if opened = ""; isStart(t) {
			opened = t.Data
		}
	}
	// A browser may see a tag where the tokenizer saw text, as in a <style> inside <svg>. This holds wherever it is.
	return untrusted.Disarm(page.String())
}

func (r *rewriter) tag(t html.Token) string {
	switch {
	case t.Data == "base" && r.base == nil:
		r.base, _ = url.Parse(attribute(t, "href"))
		return ""
	case isStylesheet(t): // as an import, the policy alone decides whether it loads
		return `<style>@import "` + strings.NewReplacer(`"`, "%22", "<", "%3C", `\`, "%5C").Replace(r.source(attribute(t, "href"))) + `";</style>`
	case slices.Contains(droppedTags, t.Data):
		return ""
	case isAnchor(t):
		r.retarget(&t)
	}
	for i, a := range t.Attr {
		if a.Key == "style" {
			t.Attr[i].Val = r.css(a.Val)
		} else if loads(t, a.Key) {
			t.Attr[i].Val = r.source(strings.TrimSpace(a.Val))
		}
	}
	return t.String()
}

func (r *rewriter) retarget(t *html.Token) {
	href := attribute(*t, "href")
	t.Attr = slices.DeleteFunc(t.Attr, func(a html.Attribute) bool {
		return slices.Contains([]string{"href", "xlink:href", "target", "rel", "ping"}, a.Key)
	})
	switch link := r.absolute(href); {
	case strings.HasPrefix(href, "#"):
		t.Attr = append(t.Attr, html.Attribute{Key: "href", Val: href})
	case href != "" && templates.CanOpen(link):
		t.Attr = append(t.Attr, html.Attribute{Key: "href", Val: link},
			html.Attribute{Key: "target", Val: "_blank"}, html.Attribute{Key: "rel", Val: "noopener noreferrer"})
	}
}

func (r *rewriter) absolute(link string) string {
	if r.base != nil && !templates.CanOpen(link) {
		if resolved, err := r.base.Parse(link); err == nil {
			return resolved.String()
		}
	}
	return link
}

func (r *rewriter) css(css string) string {
	if !strings.Contains(strings.ToLower(css), "cid:") {
		return css
	}
	return cssContentID().ReplaceAllStringFunc(css, r.source)
}

// source turns a cid: URL (RFC 2392) into a data: URL, which needs no request and so no login.
func (r *rewriter) source(link string) string {
	scheme, id, _ := strings.Cut(link, ":")
	if !strings.EqualFold(scheme, "cid") {
		return r.absolute(link)
	}
	unescaped, _ := url.PathUnescape(id)
	for part := range r.mail.Root.All() {
		if part.ContentID == "" || !strings.EqualFold(part.ContentID, id) && !strings.EqualFold(part.ContentID, unescaped) {
			continue
		}
		if r.inlined += len(part.Encoded()); r.inlined > inlineBudget {
			break
		}
		return "data:" + mime.FormatMediaType(part.ContentType, nil) + ";base64," + base64.StdEncoding.EncodeToString(part.Bytes())
	}
	return link
}
