package message

import (
	"bytes"
	"strconv"

	"github.com/jhillyerd/enmime/v2"
)

// indexField is the header that ties a part of the outline to the real one.
const indexField = "Index"

// readTree gives a multipart root its descendants.
func readTree(raw []byte, root *Part, w *warnings) {
	o := newOutline(raw, root, w)
	parser := enmime.NewParser(
		enmime.RawContent(true),
		enmime.SkipMalformedParts(true),
		enmime.MaxStoredPartErrors(1),
		enmime.SetCustomParseMediaType(outlineMediaType),
	)
	tree, err := parser.ReadParts(bytes.NewReader(o.text))
	if err != nil {
		w.add("The MIME structure could not be read: %v.", err)
		return
	}
	o.adopt(tree, "")
}

// outlineMediaType reads an outline's Content-Type, which only a multipart has, and which is just its boundary.
func outlineMediaType(value string) (name string, params map[string]string, invalid []string, err error) {
	if value == "" || value[0] > '9' {
		return textPlain, nil, nil, nil
	}
	return "multipart/mixed", map[string]string{"boundary": value}, nil, nil
}

// adopt gives the part that node stands for its ID and children.
func (o *outline) adopt(node *enmime.Part, id string) *Part {
	index, _ := strconv.Atoi(node.Header.Get(indexField))
	part := o.parts[index]
	if id != "" {
		part.ID = id
		id += "."
	}
	for next := node.FirstChild; next != nil; next = next.NextSibling {
		child := o.adopt(next, id+strconv.Itoa(len(part.Children)+1))
		if part.ContentType == "multipart/digest" && child.media.name == "" {
			child.ContentType = "message/rfc822" // RFC 2046 section 5.1.5
		}
		part.Children = append(part.Children, child)
	}
	return part
}
