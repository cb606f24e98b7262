package web

import (
	"iter"
	"strings"

	"golang.org/x/net/html"
)

// tokens yields each token of a page with its source text.
func tokens(page string) iter.Seq2[html.Token, string] {
	return func(yield func(html.Token, string) bool) {
		z := html.NewTokenizer(strings.NewReader(page))
		for z.Next() != html.ErrorToken {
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

func isStartTag(t html.Token) bool {
	return t.Type == html.StartTagToken || t.Type == html.SelfClosingTagToken
}

func attribute(t html.Token, name string) string {
	for _, a := range t.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

func isStylesheet(t html.Token) bool {
	return t.Data == "link" && strings.EqualFold(attribute(t, "rel"), "stylesheet")
}

func isAnchor(t html.Token) bool { return t.Data == "a" || t.Data == "area" }

// isResourceAttribute reports whether an attribute holds a URL that the browser loads.
func isResourceAttribute(t html.Token, name string) bool {
	switch name {
	case "src", "background", "poster":
		return true
	case "href", "xlink:href":
		return t.Data == "image"
	}
	return false
}
