package message

import (
	"bytes"
	"crypto/rand"
	"io"
	"iter"
	"strings"
)

// maxBoundaryLength is from RFC 2046 section 5.1.1.
const maxBoundaryLength = 70

// guardedMultipart is the body of a multipart, checked so that enmime can split it without losing content.
type guardedMultipart struct {
	body       []byte
	boundary   string // the one that enmime is given
	delimiters []delimiter

	closed          bool // the last delimiter ends the multipart
	truncated       bool // it was closed early, at maxParts
	partsAfterClose bool
	doubledCR       bool // its lines end in CR CR LF
}

// delimiter is a line that starts a part or closes the multipart.
type delimiter struct {
	start, end int // offsets in the body; end is after the line end
	closes     bool
}

// guardMultipart checks a multipart's delimiter lines: how many there are, and whether one closes it.
func guardMultipart(body []byte, boundary string) guardedMultipart {
	m := guardedMultipart{body: body, boundary: boundary}
	m.findDelimiters()
	if len(m.delimiters) == 0 {
		return m
	}
	first := m.delimiters[0]
	m.doubledCR = bytes.HasSuffix(body[:first.end], []byte("\r\r\n"))
	if m.closed {
		last := m.delimiters[len(m.delimiters)-1]
		m.body = body[:last.end]
		m.partsAfterClose = !m.truncated && startsAnyPart(body[last.end:], boundary)
	}
	// enmime also splits at lines that only resemble a delimiter, such as "--b--1" or ">--b" for the boundary "b",
	// and it never returns if the boundary is longer than its buffer.
	if len(boundary) > maxBoundaryLength || bytes.Count(m.body, []byte("--"+boundary)) > len(m.delimiters) {
		m.boundary = rand.Text()
	}
	return m
}

// findDelimiters leaves out the delimiters of a nested multipart that has the same boundary, as some senders write.
func (m *guardedMultipart) findDelimiters() {
	parts := 0
	nested := 0     // open multiparts within this one that have its boundary
	partStart := -1 // of the part that the previous line started, if it started one
	for line := range delimiterLines(m.body, m.boundary) {
		if partStart >= 0 && declaresBoundary(m.body[partStart:line.start], m.boundary) {
			nested++
		}
		partStart = -1
		if !line.closes {
			partStart = line.end
			parts++
		}

		if parts > maxParts {
			m.truncated = true
			line.closes = true
		} else if nested > 0 {
			if line.closes {
				nested--
			}
			continue
		}
		m.delimiters = append(m.delimiters, line)
		if line.closes {
			m.closed = true
			return
		}
	}
}

// reader returns the body with a blank line on each side of every delimiter, so that enmime returns each part exactly
// as it was sent. Without the second, enmime would consume the part's header, of which it keeps no source, and lose the
// text of a part that has no blank line. Without the first, it would drop a CR at the end of binary content.
func (m guardedMultipart) reader() io.Reader {
	opening := "\r\n--" + m.boundary + "\r\n\r\n"
	closing := "\r\n--" + m.boundary + "--\r\n"
	pieces := make([]io.Reader, 0, 2*len(m.delimiters)+2)
	pos := 0
	for _, d := range m.delimiters {
		line := opening
		if d.closes {
			line = closing
		}
		pieces = append(pieces, bytes.NewReader(m.body[pos:d.start]), strings.NewReader(line))
		pos = d.end
	}
	if !m.closed {
		pieces = append(pieces, bytes.NewReader(m.body[pos:]), strings.NewReader(closing))
	}
	return io.MultiReader(pieces...)
}

// delimiterLines yields the lines that are "--boundary" or "--boundary--", with any blanks after them.
func delimiterLines(body []byte, boundary string) iter.Seq[delimiter] {
	closing := boundary + "--"
	return func(yield func(delimiter) bool) {
		for pos := 0; ; {
			// Dashes are far rarer than line ends, and absent from base64.
			i := bytes.Index(body[pos:], []byte("--"))
			if i < 0 {
				return
			}
			start := pos + i
			line, end := lineAt(body, start)
			pos = end
			if start > 0 && body[start-1] != '\n' {
				continue
			}
			name := bytes.TrimRight(line[len("--"):], " \t")
			closes := string(name) == closing
			if (closes || string(name) == boundary) && !yield(delimiter{start: start, end: end, closes: closes}) {
				return
			}
		}
	}
}

// declaresBoundary reports whether a part is a multipart with this boundary.
func declaresBoundary(source []byte, boundary string) bool {
	headers := readFields(source, maxPartFields).headers
	media := parseMediaType(rawValue(headers, "Content-Type"))
	return media.boundary() == boundary
}

func startsAnyPart(text []byte, boundary string) bool {
	for line := range delimiterLines(text, boundary) {
		if !line.closes {
			return true
		}
	}
	return false
}
