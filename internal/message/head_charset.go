package message

import (
	"slices"
	"unicode/utf8"
)

// HeadBytes is how much of a mail's start ReadHead needs, besides the whole header, to agree with Parse.
const HeadBytes = 128 << 10

// headerCharset returns the charset for header text that is neither encoded nor UTF-8: the first one that the mail
// declares. It looks no further than HeadBytes, so that a mail's start and the whole mail give the same answer.
func headerCharset(raw []byte, block fieldBlock) string {
	if !slices.ContainsFunc(block.headers, needsCharset) {
		return ""
	}
	end := max(block.bodyStart, min(len(raw), HeadBytes))
	root := readTree(raw[:end], block, new(warnings))
	for part := range root.All() {
		if part.Charset != "" {
			return part.Charset
		}
	}
	return ""
}

func needsCharset(h Header) bool {
	return !utf8.ValidString(h.Raw) || hasEscape(h.Raw)
}
