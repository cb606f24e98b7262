package message

import (
	"bytes"
	"strconv"

	"github.com/jhillyerd/enmime/v2"
)

// sectionField is the header that ties a part of the outline to its section.
const sectionField = "Section"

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
	body := raw[len(root.header):]
	root.body = body[:len(body):len(body)]
	for _, owners := range o.open {
		if len(owners) > 0 && len(o.sections[owners[0]].part.Children) > 0 {
			w.add("A multipart has no closing boundary; the mail may have been cut short.")
		}
	}
}

// outlineMediaType reads an outline's Content-Type, which only a multipart has, and which is just its boundary.
func outlineMediaType(value string) (name string, params map[string]string, invalid []string, err error) {
	if value == "" || value[0] > '9' {
		return textPlain, nil, nil, nil
	}
	return "multipart/mixed", map[string]string{"boundary": value}, nil, nil
}

// adopt fills in the part that node stands for, and returns it with the offset where it ends.
func (o *outline) adopt(node *enmime.Part, id string) (*Part, int) {
	index, _ := strconv.Atoi(node.Header.Get(sectionField))
	s := o.sections[index]
	part, end := s.part, max(s.bodyEnd, lastOffset(node.Content), lastOffset(node.Epilogue))
	if id != "" {
		part.ID = id
		id += "."
	}
	for next := node.FirstChild; next != nil; next = next.NextSibling {
		child, childEnd := o.adopt(next, id+strconv.Itoa(len(part.Children)+1))
		if part.ContentType == "multipart/digest" && child.media.name == "" {
			child.ContentType = "message/rfc822" // RFC 2046 section 5.1.5
		}
		part.Children, end = append(part.Children, child), max(end, childEnd)
	}
	part.body = o.raw[s.bodyStart:end:end]
	return part, end
}

// lastOffset reads the last line of a stretch of outline, or returns 0.
func lastOffset(text []byte) int {
	text = bytes.TrimSpace(text)
	offset, _ := strconv.Atoi(string(text[bytes.LastIndexByte(text, '\n')+1:]))
	return offset
}
