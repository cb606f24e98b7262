package support

import (
	"path"
	"strings"

	"golang.org/x/net/html"
)

// AddToken records a start tag, comment or doctype that begins on this line.
func (u *Usage) AddToken(t html.Token, line int) {
	switch t.Type {
	case html.DoctypeToken:
		if strings.EqualFold(strings.TrimSpace(t.Data), "html") {
			u.record(line, "html-doctype")
		}
	case html.CommentToken:
		u.record(line, "html-comments")
	case html.StartTagToken, html.SelfClosingTagToken:
		u.record(line, elementSlug(t.Data))
		for _, attribute := range t.Attr {
			if attribute.Key == "style" {
				u.addInlineStyle(attribute.Val, line)
			} else {
				u.record(line, attributeSlug(t.Data, attribute.Key, attribute.Val))
			}
		}
	}
}

func elementSlug(name string) string {
	switch name {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		return "html-h1-h6"
	case "ul", "ol", "dl":
		return "html-lists"
	case "article", "aside", "details", "figcaption", "figure", "footer", "header", "main",
		"mark", "nav", "section", "summary", "time":
		return "html-semantics"
	case "map":
		return "html-image-maps"
	}
	return "html-" + name
}

func attributeSlug(element, name, value string) string {
	switch name {
	case "align", "aria-describedby", "aria-hidden", "aria-label", "aria-labelledby", "aria-live",
		"background", "cellpadding", "cellspacing", "dir", "height", "hidden", "lang", "popover", "required",
		"role", "srcset", "target", "valign", "width":
		return "html-" + name
	case "loading":
		return "html-loading-attribute"
	case "amp4email", "⚡4email":
		return "amp"
	case "type":
		return "html-" + element + "-" + strings.ToLower(value)
	case "name":
		return "html-" + element + "-" + value // as in html-meta-color-scheme
	case "src":
		if element == "img" {
			return imageSlug(value)
		}
	case "href":
		if len(value) > 1 && value[0] == '#' {
			return "html-anchor-links"
		} else if strings.HasPrefix(value, "mailto:") {
			return "html-mailto-links"
		}
	}
	return ""
}

func imageSlug(source string) string {
	if strings.HasPrefix(source, "data:") {
		return "image-base64"
	}
	source, _, _ = strings.Cut(source, "?")
	switch format := strings.ToLower(strings.TrimPrefix(path.Ext(source), ".")); format {
	case "jpeg":
		return "image-jpg"
	case "heic":
		return "image-heif"
	case "tif":
		return "image-tiff"
	default:
		return "image-" + format
	}
}
