package message

import (
	"bytes"
	"slices"
	"strings"
)

// These bound the memory and time that a hostile header can take.
const (
	maxMailFields  = 10_000
	maxPartFields  = 100
	maxFieldBytes  = 1 << 20
	maxHeaderBytes = 2 << 20 // no field that starts later is read
)

// MaxHeadBytes is how far into a mail the fields that ReadHead returns can reach.
const MaxHeadBytes = maxHeaderBytes + maxFieldBytes

const utf8BOM = "\xef\xbb\xbf"

// fieldBlock is a header block, unfolded but not decoded.
type fieldBlock struct {
	headers   []Header
	bodyStart int
	malformed bool // a line was not a field, or no blank line came before the body
	truncated bool // what lay beyond the limits was dropped
}

// fieldSpan is where a field lies: its name is [start:nameEnd] and its folded value [valueStart:end].
type fieldSpan struct{ start, nameEnd, valueStart, end int }

func (s fieldSpan) tooLong() bool { return s.end-s.valueStart > maxFieldBytes }

func (s fieldSpan) keptEnd() int { return min(s.end, s.valueStart+maxFieldBytes) }

// readFields reads up to limit fields from the header block at the start of raw. It is not net/textproto's reader
// because that loses the order and spelling of names and gives up at a malformed line.
func readFields(raw []byte, limit int) fieldBlock {
	var block fieldBlock
	spans := make([]fieldSpan, 0, 32)
	knownFieldAt := 0 // the header goes on at least to here; remembered to keep the time linear
	pos := headerStart(raw)
	for pos < len(raw) {
		line, next := lineAt(raw, pos)
		if len(line) == 0 {
			pos = next
			break
		}
		nameEnd, colon := fieldName(line)
		startsField := colon >= 0
		folded := !startsField && len(spans) > 0 && continuesField(raw[:spans[len(spans)-1].end], line)
		if !startsField && !folded {
			block.malformed = true
			if pos >= knownFieldAt {
				knownFieldAt = nextKnownField(raw, pos)
			}
			if knownFieldAt < 0 {
				break // the body starts here, without a blank line
			}
		}

		lineEnd := pos + len(line)
		switch {
		case startsField && len(spans) < limit && pos+colon < maxHeaderBytes:
			span := fieldSpan{start: pos, nameEnd: pos + nameEnd, valueStart: pos + colon + 1, end: lineEnd}
			spans = append(spans, span)
		case startsField:
			block.truncated = true
		case len(spans) > 0 && !block.truncated:
			spans[len(spans)-1].end = lineEnd
		}
		pos = next
	}

	if slices.ContainsFunc(spans, fieldSpan.tooLong) {
		block.truncated = true
	}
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
	text := string(raw[:spans[len(spans)-1].keptEnd()])
	headers := make([]Header, len(spans))
	for i, s := range spans {
		headers[i] = Header{Name: text[s.start:s.nameEnd], Raw: unfold(text[s.valueStart:s.keptEnd()])}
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
