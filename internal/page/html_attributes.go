package page

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/catcher-mail/catcher/internal/chars"
)

// attributes are those of a start tag that affect what is seen.
type attributes struct {
	style            style
	href, alt, value string
	hidesValue       bool // an input that is not a text field
}

func (r *htmlReader) attributes(tag atom.Atom, more bool) attributes {
	var attrs attributes
	var fromSheet, inline style
	own := defaultStyle(tag)
	for more {
		var key, value []byte
		key, value, more = r.tokens.TagAttr()
		switch string(key) {
		case "style":
			inline = inlineStyles.get(value)
		case "class":
			classes := string(value)
			fromSheet = r.sheet.lookup(tag.String(), ".", classes).with(fromSheet)
			if (tag == atom.A || tag == atom.Td) && namesButton(classes) {
				own |= buttonClass
			}
		case "id":
			fromSheet = fromSheet.with(r.sheet.lookup(tag.String(), "#", string(value)))
		case "hidden":
			own |= displayNone
		case "bgcolor":
			if isColoured(strings.ToLower(string(value))) {
				own |= filled
			}
		case "size":
			own |= readableFont
		case "href":
			attrs.href = string(value)
		case "value":
			attrs.value = string(value)
		case "type":
			attrs.hidesValue = !bytes.EqualFold(value, []byte("text"))
		case "alt":
			attrs.alt = chars.OneLine(string(value))
		}
	}
	attrs.style = own.with(fromSheet).with(inline)
	return attrs
}

func namesButton(classes string) bool {
	return strings.Contains(classes, "btn") || strings.Contains(classes, "button") || strings.Contains(classes, "cta")
}
