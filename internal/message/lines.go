package message

import "bytes"

// lineAt returns the line that starts at pos and where the next one starts. Any CRs before the LF belong to the line
// end: an app that writes CRLF through a sendmail that adds its own CR sends CR CR LF.
func lineAt(raw []byte, pos int) (line []byte, next int) {
	line = raw[pos:]
	next = len(raw)
	if i := bytes.IndexByte(line, '\n'); i >= 0 {
		line = line[:i]
		next = pos + i + 1
	}
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	return line, next
}

// withLineFeeds returns raw, unless CR is the mail's only line end: then it returns a copy with LF in their place.
// A line end that was added at the very end, as SMTP requires, does not count.
func withLineFeeds(raw []byte) []byte {
	first, next := lineAt(raw, 0)
	if bytes.IndexByte(first, '\r') < 0 {
		return raw
	}
	if rest := bytes.TrimLeft(raw[next:], "\r\n"); len(rest) > 0 {
		return raw
	}
	converted := bytes.ReplaceAll(first, []byte("\r"), []byte("\n"))
	return append(converted, raw[len(first):]...)
}

// startsWithDashes reports whether line begins as a multipart delimiter does.
func startsWithDashes(line []byte) bool { return bytes.HasPrefix(line, []byte("--")) }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isSpace(c byte) bool { return isBlank(c) || c == '\r' || c == '\n' }

// trimSpace trims ASCII white space only, since the bytes of s may be in any charset.
func trimSpace(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}
