package message

import (
	"bytes"
	"strings"
)

// fieldName finds the end of the name and the colon in a line that begins a field. Otherwise colon is -1.
func fieldName(line []byte) (end, colon int) {
	for end < len(line) && isNameByte(line[end]) {
		end++
	}
	colon = end
	for colon < len(line) && isBlank(line[colon]) { // RFC 5322 section 4.5
		colon++
	}
	if end == 0 || colon == len(line) || line[colon] != ':' {
		return 0, -1
	}
	isURL := bytes.HasPrefix(line[colon:], []byte("://"))
	if isURL || startsWithDashes(line) {
		return 0, -1
	}
	return end, colon
}

func isNameByte(c byte) bool {
	return c > ' ' && c <= '~' && c != ':'
}

func isField(line []byte) bool {
	_, colon := fieldName(line)
	return colon >= 0
}

// continuesField reports whether line belongs to the field that before ends with. It does if it is indented, or if it
// goes on with a list of parameters or addresses.
func continuesField(before, line []byte) bool {
	if isBlank(line[0]) {
		return true
	}
	switch before[len(before)-1] {
	case ';':
		return bytes.IndexByte(line, '=') > 0
	case ',':
		return bytes.IndexByte(line, '@') > 0
	}
	return false
}

// nextKnownField tells a stray line in a header from a body that has no blank line before it. It returns where a
// well-known field follows in the same block, or -1.
func nextKnownField(raw []byte, pos int) int {
	for pos < len(raw) {
		line, next := lineAt(raw, pos)
		if len(line) == 0 || startsWithDashes(line) {
			break
		}
		end, colon := fieldName(line)
		if colon >= 0 && isKnownField(string(line[:end])) {
			return pos
		}
		pos = next
	}
	return -1
}

func isKnownField(name string) bool {
	firstWord, _, _ := strings.Cut(name, "-")
	switch strings.ToLower(firstWord) {
	case "from", "to", "cc", "subject", "date", "received", "return", "reply", "message", "mime", "content", "x":
		return true
	}
	return false
}
