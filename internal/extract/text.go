package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxSchemeLength = 64
	maxLabelLength  = 200
)

func readText(text string) *page {
	return &page{text: text, wrapped: true, anchors: writtenLinks(text)}
}

// writtenLinks finds the URLs that text spells out. It is far faster than a regular expression such as that of
// xurls, and keeps characters such as | that senders leave unescaped.
func writtenLinks(text string) []anchor {
	var links []anchor
	for done, from := 0, 0; ; {
		i := strings.IndexByte(text[from:], ':')
		if i < 0 {
			return links
		}
		colon := from + i
		from = colon + 1
		start := schemeStart(text, done, colon)
		if start < 0 {
			continue
		}
		from += urlLength(text[from:])
		written := strings.TrimRight(text[start:from], ".,;:!?'*")
		if mark := lastRune(text[:start]); mark == '_' || mark == '|' {
			written = strings.TrimSuffix(written, string(mark))
		}
		end := start + len(written)
		link := resolve(nil, text[start:end])
		if link == "" || end <= colon+len("://") {
			continue
		}
		links = append(links, anchor{span: span{start, end}, url: link, label: labelBefore(text[done:start])})
		done = end
	}
}

// schemeStart returns where the URL with this colon starts, no earlier than limit, or -1 if it is no URL.
func schemeStart(text string, limit, colon int) int {
	start := colon
	for start > max(limit, colon-maxSchemeLength) && isSchemeByte(text[start-1]) {
		start--
	}
	for start < colon && !isLetter(text[start]) {
		start++
	}
	name := text[start:colon]
	if name == "mailto" || name == "tel" {
		return start
	}
	if name == "" || !strings.HasPrefix(text[colon:], "://") {
		return -1
	}
	// A missing space, as in "here.https://", does not make a new scheme.
	if i := strings.LastIndex(name, "http"); i > 0 && len(name)-i <= len("https") && name[i-1] != '+' {
		return start + i
	}
	return start
}

// urlLength returns how much of s, the text after a scheme, belongs to the URL.
func urlLength(s string) int {
	depth, previous := 0, rune(0)
	for i, r := range s {
		switch {
		case r <= ' ' || r == '<' || r == '>' || r == '"' || r == '`':
			return i
		case r == '(' || r == '[' || r == '{':
			depth++
		case r == ')' || r == ']' || r == '}':
			if depth--; depth < 0 {
				return i
			}
		case r < utf8.RuneSelf:
		case !unicode.In(r, unicode.L, unicode.M, unicode.N):
			return i
		case isUnspaced(r) && previous < utf8.RuneSelf && isAlnum(byte(previous)):
			return i // The sentence goes on without a space.
		}
		previous = r
	}
	return len(s)
}

// labelBefore returns the last sentence of the text that leads up to a URL.
func labelBefore(text string) string {
	text = strings.TrimRightFunc(tail(text, maxLabelLength), isLabelEdge)
	text = text[strings.LastIndexByte(text, '\n')+1:]
	for _, stop := range [...]string{". ", "! ", "。", "["} {
		if i := strings.LastIndex(text, stop); i >= 0 {
			text = text[i+len(stop):]
		}
	}
	return oneLine(strings.TrimLeftFunc(text, isLabelEdge))
}

func isLabelEdge(r rune) bool {
	return unicode.IsSpace(r) || isDecoration(r) || strings.ContainsRune(":：<()[]（）「.,。，\"'", r)
}
