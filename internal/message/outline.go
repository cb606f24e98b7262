package message

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const (
	maxDepth = 50
	maxParts = 1000
)

// outline is a multipart mail made safe and cheap for enmime to read. enmime copies a mail byte by byte at each level
// of nesting, has no limit on depth, and takes exponential time over multiparts that are never closed. So the outline
// keeps within our limits, closes every multipart, and has only a part's index in place of its header and content.
type outline struct {
	raw      []byte
	text     []byte
	parts    []*Part
	path     []openPart // from the root to the part being read
	warnings *warnings
}

// openPart is a part whose end is yet to be found.
type openPart struct {
	index, bodyStart int
	boundary         string // empty unless it is a multipart that is not yet closed
}

// delimiter is a line that starts a part of a multipart, or closes it.
type delimiter struct {
	start, next int // of this line and the following one
	depth       int // of its multipart in the path
	closes      bool
}

func newOutline(raw []byte, root *Part, w *warnings) *outline {
	o := &outline{raw: raw, text: make([]byte, 0, 256), warnings: w}
	for pos := o.startPart(root, 0); ; {
		d, found := o.nextDelimiter(pos)
		if !found {
			o.endParts(0, len(raw))
			return o
		}
		end := pos + len(trimLineEnd(raw[pos:d.start], raw[d.start:d.next]))
		o.endParts(d.depth+1, end)
		switch {
		case d.closes:
			o.closeMultipart(d.depth)
			pos = d.next
		case len(o.parts) <= maxParts:
			o.text = fmt.Appendf(o.text, "--%d\n", o.path[d.depth].index)
			pos = o.startPart(readPart(raw[d.next:]), d.next)
		default:
			w.add("The mail has more than %d MIME parts; the rest are only in its source.", maxParts)
			for depth := range slices.Backward(o.path) {
				o.closeMultipart(depth)
			}
			o.endParts(0, len(raw))
			return o
		}
	}
}

// startPart returns where the part's body starts.
func (o *outline) startPart(part *Part, start int) int {
	open := openPart{index: len(o.parts), bodyStart: start + len(part.header)}
	o.text = fmt.Appendf(o.text, indexField+":%d\n", open.index)
	if boundary := strings.TrimRight(part.media.param("boundary"), " \t"); part.isMultipart() && boundary != "" {
		if len(o.path) < maxDepth {
			open.boundary = boundary
			o.text = fmt.Appendf(o.text, "Content-Type:%d\n", open.index)
		} else {
			o.warnings.add("The mail is nested more than %d MIME levels deep; deeper parts are shown as they were sent.", maxDepth)
		}
	}
	o.text = append(o.text, "\ncontent\n"...)
	o.parts, o.path = append(o.parts, part), append(o.path, open)
	return open.bodyStart
}

// endParts ends the open parts from this depth down, at the offset end.
func (o *outline) endParts(from, end int) {
	for depth := len(o.path) - 1; depth >= from; depth-- {
		open := o.path[depth]
		o.parts[open.index].body = o.raw[open.bodyStart:end:end]
		if hasChildren := open.index < len(o.parts)-1; hasChildren && open.boundary != "" {
			o.warnings.add("A multipart has no closing boundary; the mail may have been cut short.")
		}
		o.closeMultipart(depth)
	}
	o.path = o.path[:from]
}

func (o *outline) closeMultipart(depth int) {
	if open := &o.path[depth]; open.boundary != "" {
		o.text = fmt.Appendf(o.text, "--%d--\nepilogue\n", open.index)
		open.boundary = ""
	}
}

// nextDelimiter finds the first delimiter of an open multipart from pos, which is the start of a line.
func (o *outline) nextDelimiter(pos int) (delimiter, bool) {
	for {
		// Dashes are far rarer than line ends, and absent from base64.
		i := bytes.Index(o.raw[pos:], []byte("--"))
		if i < 0 {
			return delimiter{}, false
		}
		start := pos + i
		line, next := lineAt(o.raw, start)
		if name := bytes.TrimRight(line[2:], " \t"); len(name) > 0 && (i == 0 || o.raw[start-1] == '\n') {
			if depth := o.depthOf(name); depth >= 0 {
				return delimiter{start, next, depth, false}, true
			}
			if name, ok := bytes.CutSuffix(name, []byte("--")); ok && len(name) > 0 {
				if depth := o.depthOf(name); depth >= 0 {
					return delimiter{start, next, depth, true}, true
				}
			}
		}
		pos = next
	}
}

// depthOf finds the innermost open multipart with this boundary, or returns -1.
func (o *outline) depthOf(boundary []byte) int {
	depth := len(o.path) - 1
	for depth >= 0 && o.path[depth].boundary != string(boundary) {
		depth--
	}
	return depth
}

// trimLineEnd removes the line end before a delimiter line, to which it belongs (RFC 2046 section 5.1.1).
func trimLineEnd(content, delimiterLine []byte) []byte {
	content = bytes.TrimSuffix(bytes.TrimSuffix(content, []byte("\n")), []byte("\r"))
	if bytes.HasSuffix(delimiterLine, []byte("\r\r\n")) {
		content = bytes.TrimSuffix(content, []byte("\r"))
	}
	return content
}
