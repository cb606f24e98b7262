package message

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

const (
	maxDepth = 50
	maxParts = 1000
)

// outline is a multipart mail with the bulk left out, for enmime to read. enmime copies a mail byte by byte at each
// level of nesting and has no limit on depth, so it gets only the delimiters, within our limits. Each part's header
// stands as its index in sections, and each stretch of content as the offset where it ends.
type outline struct {
	raw      []byte
	text     []byte
	sections []section
	open     map[string][]int // for each boundary not yet closed, the sections that declared it
	depth    int              // how many sections open holds
	warnings *warnings
}

// section is a part's header and where its body lies, as far as the next delimiter.
type section struct {
	part               *Part
	bodyStart, bodyEnd int
}

// delimiter is a line that starts a part of a multipart, or closes it.
type delimiter struct {
	start, next int // of this line and the following one
	boundary    string
	closes      bool
}

func newOutline(raw []byte, root *Part, w *warnings) *outline {
	o := &outline{raw: raw, text: make([]byte, 0, 256), open: map[string][]int{}, warnings: w}
	pos := o.addSection(root, 0)
	for inSection := true; ; {
		d, found := o.nextDelimiter(pos)
		end := len(raw)
		if found {
			end = pos + len(trimLineEnd(raw[pos:d.start], raw[d.start:d.next]))
		}
		if inSection {
			o.sections[len(o.sections)-1].bodyEnd = end
		}
		o.text = append(strconv.AppendInt(o.text, int64(end), 10), '\n')
		if !found {
			return o
		}
		if !d.closes && len(o.sections) > maxParts {
			w.add("The mail has more than %d MIME parts; the rest are only in its source.", maxParts)
			clear(o.open)
			return o
		}
		pos, inSection = o.addDelimiter(d), !d.closes
	}
}

// addDelimiter returns where the content after the delimiter, and after the header that follows it, starts.
func (o *outline) addDelimiter(d delimiter) int {
	owners := o.open[d.boundary]
	o.text = strconv.AppendInt(append(o.text, "--"...), int64(owners[len(owners)-1]), 10)
	if d.closes {
		o.text = append(o.text, "--\n"...)
		o.open[d.boundary] = owners[:len(owners)-1]
		o.depth--
		return d.next
	}
	o.text = append(o.text, '\n')
	block := readFields(o.raw[d.next:], maxPartFields)
	part := newPart(block.headers)
	part.header = o.raw[d.next : d.next+block.bodyStart : d.next+block.bodyStart]
	decodeFields(part.Headers, part.Charset)
	return o.addSection(part, d.next)
}

// addSection returns where the part's body starts.
func (o *outline) addSection(part *Part, start int) int {
	index, bodyStart := len(o.sections), start+len(part.header)
	o.sections = append(o.sections, section{part: part, bodyStart: bodyStart})
	o.text = strconv.AppendInt(append(o.text, sectionField+":"...), int64(index), 10)
	if boundary := strings.TrimRight(part.media.param("boundary"), " \t"); part.isMultipart() && boundary != "" {
		if o.depth < maxDepth {
			o.open[boundary] = append(o.open[boundary], index)
			o.depth++
			o.text = fmt.Appendf(o.text, "\nContent-Type:%d", index)
		} else {
			o.warnings.add("The mail is nested more than %d MIME levels deep; deeper parts are shown as they were sent.", maxDepth)
		}
	}
	o.text = append(o.text, "\n\n"...)
	return bodyStart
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
		if i == 0 || o.raw[start-1] == '\n' {
			name := bytes.TrimRight(line[2:], " \t")
			if len(o.open[string(name)]) > 0 {
				return delimiter{start, next, string(name), false}, true
			}
			if name, ok := bytes.CutSuffix(name, []byte("--")); ok && len(o.open[string(name)]) > 0 {
				return delimiter{start, next, string(name), true}, true
			}
		}
		pos = next
	}
}

// trimLineEnd removes the line end before a delimiter line, to which it belongs (RFC 2046 section 5.1.1).
func trimLineEnd(content, delimiterLine []byte) []byte {
	content = bytes.TrimSuffix(bytes.TrimSuffix(content, []byte("\n")), []byte("\r"))
	if bytes.HasSuffix(delimiterLine, []byte("\r\r\n")) {
		content = bytes.TrimSuffix(content, []byte("\r"))
	}
	return content
}
