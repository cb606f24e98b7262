package extract

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"
)

// attributes are those of a start tag that bear on what is seen.
type attributes struct {
	style            style
	href, alt, value string
	masked           bool // an input that does not show its value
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
			inline = r.inlineStyle(value)
		case "class":
			classes := string(value)
			fromSheet = r.sheet.lookup(tag.String(), ".", classes).with(fromSheet)
			if tag == atom.A || tag == atom.Td {
				own |= when(strings.Contains(classes, "btn") || strings.Contains(classes, "button") || strings.Contains(classes, "cta"), buttonClass)
			}
		case "id":
			fromSheet = fromSheet.with(r.sheet.lookup(tag.String(), "#", string(value)))
		case "hidden":
			own |= displayNone
		case "bgcolor":
			own |= when(isColoured(strings.ToLower(string(value))), filled)
		case "size":
			own |= readableFont
		case "href":
			attrs.href = string(value)
		case "value":
			attrs.value = string(value)
		case "type":
			attrs.masked = !bytes.EqualFold(value, []byte("text"))
		case "alt":
			attrs.alt = oneLine(string(value))
		}
	}
	attrs.style = own.with(fromSheet).with(inline)
	return attrs
}

// inlineStyle parses each style once, since mail repeats a few long ones on every row.
func (r *htmlReader) inlineStyle(declarations []byte) style {
	s, known := r.inline[string(declarations)]
	if !known {
		text := string(declarations)
		s = parseStyle(text)
		r.inline[text] = s
	}
	return s
}
