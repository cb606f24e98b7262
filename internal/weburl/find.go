package weburl

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/chars"
)

const maxSchemeLength = 64

// Match is a URL that is written out in a text, from byte Start up to End. URL lacks the line breaks of a wrapped one.
type Match struct {
	Start, End int
	URL        string
}

// Find returns the URLs in plain text that a mail client can open, in order. It is written by hand because a
// regular expression is far slower, and because it must keep characters such as | that senders leave unescaped.
func Find(text string) []Match { return slices.Collect(All(text)) }

// All yields what Find returns.
func All(text string) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		previousEnd := 0
		offset := 0
		for {
			i := strings.IndexByte(text[offset:], ':')
			if i < 0 {
				return
			}
			colon := offset + i
			offset = colon + 1
			start := schemeStart(text, previousEnd, colon)
			if start < 0 {
				continue
			}
			match, isBracketed := inAngleBrackets(text, start)
			if isBracketed {
				offset = match.End
			} else {
				offset += Length(text[offset:])
				written := trimPunctuation(text[start:offset], chars.Last(text[:start]))
				match = Match{Start: start, End: start + len(written), URL: Resolve(nil, written)}
			}
			if match.URL == "" || match.End <= colon+len("://") {
				continue
			}
			if !yield(match) {
				return
			}
			previousEnd = match.End
		}
	}
}

// trimPunctuation removes the sentence's punctuation from the end of a URL, and the closing mark of _URL_ or |URL|.
func trimPunctuation(link string, before rune) string {
	link = strings.TrimRight(link, ".,;:!?'*")
	if before == '_' || before == '|' {
		return strings.TrimSuffix(link, string(before))
	}
	return link
}

// schemeStart returns where the URL with this colon starts, no earlier than limit, or -1 if it is no URL.
func schemeStart(text string, limit, colon int) int {
	start := colon
	for start > max(limit, colon-maxSchemeLength) && isSchemeByte(text[start-1]) {
		start--
	}
	for start < colon && !chars.IsLetter(text[start]) {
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

// Length returns how many bytes of s, the text after a scheme, belong to the URL.
func Length(s string) int {
	openBrackets := 0
	previous := rune(0)
	for i, r := range s {
		switch {
		case r <= ' ' || r == '<' || r == '>' || r == '`':
			return i
		case r == '"' && openBrackets == 0:
			return i // Between brackets it is JSON, as in ?filter={"a":1}.
		case r == '(' || r == '[' || r == '{':
			openBrackets++
		case r == ')' || r == ']' || r == '}':
			if openBrackets == 0 {
				return i
			}
			openBrackets--
		case r < utf8.RuneSelf:
		case !unicode.In(r, unicode.L, unicode.M, unicode.N):
			return i
		case chars.IsUnspaced(r) && previous < utf8.RuneSelf && chars.IsAlnum(byte(previous)):
			return i // The sentence goes on without a space.
		case chars.IsUnspaced(r) && previous == '/' && endsInToken(s[:i-1]):
			return i
		}
		previous = r
	}
	return len(s)
}

// endsInToken reports whether a path's last segment is a long one with digits, which no title of a page would follow.
func endsInToken(path string) bool {
	const minTokenLength = 16
	segment := path[strings.LastIndexByte(path, '/')+1:]
	return len(segment) >= minTokenLength && strings.ContainsAny(segment, "0123456789") && !strings.Contains(segment, ".")
}
