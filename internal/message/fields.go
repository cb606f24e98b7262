package message

import (
	"bytes"
	"slices"
	"strings"
)

// These bound the memory and time that a hostile header can take.
const (
	maxMailFields = 10_000
	maxPartFields = 100
	maxFieldBytes = 1 << 20
)

const utf8BOM = "\xef\xbb\xbf"

// fieldBlock is a header block, unfolded but not decoded.
type fieldBlock struct {
	headers   []Header
	bodyStart int
	malformed bool // a line was no field, or no blank line came before the body
	truncated bool // what lay beyond the limits was dropped
}

// fieldSpan is where a field lies: its name is [start:nameEnd] and its folded value [valueStart:end].
type fieldSpan struct{ start, nameEnd, valueStart, end int }

// readFields reads up to limit fields from the header block at the start of raw. It is not net/textproto's reader
// because that loses the order and spelling of names and gives up at a malformed line.
func readFields(raw []byte, limit int) fieldBlock {
	var block fieldBlock
	spans := make([]fieldSpan, 0, 32)
	pos := headerStart(raw)
	inHeaderUntil := 0
	for pos < len(raw) {
		line, next := lineAt(raw, pos)
		if len(line) == 0 {
			pos = next
			break
		}
		nameEnd, colon := fieldName(line)
		folded := len(spans) > 0 && (isBlank(line[0]) || colon < 0 && endsMidList(raw[:spans[len(spans)-1].end], line))
		if colon < 0 && !folded {
			block.malformed = true
			if pos >= inHeaderUntil {
				if inHeaderUntil = nextUsualField(raw, pos); inHeaderUntil < 0 {
					break
				}
			}
		}
		switch {
		case colon >= 0 && len(spans) < limit:
			spans = append(spans, fieldSpan{pos, pos + nameEnd, pos + colon + 1, pos + len(line)})
		case colon >= 0:
			block.truncated = true
		case len(spans) > 0 && !block.truncated:
			spans[len(spans)-1].end = pos + len(line)
		}
		pos = next
	}
	block.truncated = block.truncated || slices.ContainsFunc(spans, func(s fieldSpan) bool { return s.end-s.valueStart > maxFieldBytes })
	block.bodyStart = pos
	block.headers = copyFields(raw, spans)
	return block
}

// headerStart skips what a mail saved as a file may begin with: a byte order mark and an mbox "From " line.
func headerStart(raw []byte) int {
	pos := len(raw) - len(bytes.TrimPrefix(raw, []byte(utf8BOM)))
	if bytes.HasPrefix(raw[pos:], []byte("From ")) {
		line, next := lineAt(raw, pos)
		following, _ := lineAt(raw, next)
		if !isField(line) && isField(following) {
			return next
		}
	}
	return pos
}

// copyFields makes one copy of the block, which all names and all values that were not folded share.
func copyFields(raw []byte, spans []fieldSpan) []Header {
	if len(spans) == 0 {
		return nil
	}
	text := string(raw[:spans[len(spans)-1].end])
	headers := make([]Header, len(spans))
	for i, s := range spans {
		headers[i] = Header{Name: text[s.start:s.nameEnd], Raw: unfold(text[s.valueStart:min(s.end, s.valueStart+maxFieldBytes)])}
	}
	return headers
}

// unfold removes line breaks and keeps the white space after them (RFC 5322 section 2.2.3).
func unfold(value string) string {
	value = trimSpace(value)
	if strings.IndexByte(value, '\n') < 0 {
		return value
	}
	var out strings.Builder
	out.Grow(len(value))
	for line := range strings.Lines(value) {
		if out.Len() > 0 && !isBlank(line[0]) {
			out.WriteByte(' ')
		}
		out.WriteString(strings.TrimRight(line, "\r\n"))
	}
	return out.String()
}

// fieldName finds the end of the name and the colon in a line that begins a field. Otherwise colon is -1.
func fieldName(line []byte) (end, colon int) {
	for end < len(line) && line[end] > ' ' && line[end] <= '~' && line[end] != ':' {
		end++
	}
	colon = end
	for colon < len(line) && isBlank(line[colon]) { // RFC 5322 section 4.5
		colon++
	}
	if end == 0 || colon == len(line) || line[colon] != ':' || hasDashes(line) || bytes.HasPrefix(line[colon:], []byte("://")) {
		return 0, -1
	}
	return end, colon
}

func isField(line []byte) bool {
	_, colon := fieldName(line)
	return colon >= 0
}

// endsMidList reports whether line goes on with a list of parameters or addresses, though it is not indented.
func endsMidList(before, line []byte) bool {
	last := before[len(before)-1]
	return last == ';' && bytes.IndexByte(line, '=') > 0 || last == ',' && bytes.IndexByte(line, '@') > 0
}

var usualFields = []string{"from", "to", "cc", "subject", "date", "received", "return", "reply", "message", "mime", "content", "x"}

// nextUsualField tells a stray line in a header from a body that no blank line came before. It returns where a
// well-known field follows in the same block, or -1.
func nextUsualField(raw []byte, pos int) int {
	for pos < len(raw) {
		line, next := lineAt(raw, pos)
		if len(line) == 0 || hasDashes(line) {
			break
		}
		if end, colon := fieldName(line); colon >= 0 {
			word, _, _ := bytes.Cut(line[:end], []byte("-"))
			if slices.ContainsFunc(usualFields, func(name string) bool {
				return len(name) == len(word) && strings.EqualFold(name, string(word))
			}) {
				return pos
			}
		}
		pos = next
	}
	return -1
}
