package message

import (
	"slices"
	"strings"
)

// WithoutFields copies a mail, leaving out the named header fields and what a file may have before the header.
func WithoutFields(raw []byte, names ...string) []byte { return sortOutFields(raw, names, false) }

// OnlyFields copies a mail, leaving out all header fields but the named ones.
func OnlyFields(raw []byte, names ...string) []byte { return sortOutFields(raw, names, true) }

func sortOutFields(raw []byte, names []string, keepNamed bool) []byte {
	bodyStart := readFields(raw, maxMailFields).bodyStart
	kept := make([]byte, 0, len(raw))
	unwanted := keepNamed
	for pos := headerStart(raw); pos < bodyStart; {
		line, next := lineAt(raw, pos)
		if end, colon := fieldName(line); colon >= 0 || len(line) == 0 {
			named := slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, string(line[:end])) })
			unwanted = len(line) > 0 && named != keepNamed
		}
		if !unwanted {
			kept = append(kept, raw[pos:next]...)
		}
		pos = next
	}
	return append(kept, raw[bodyStart:]...)
}
