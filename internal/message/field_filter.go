package message

import (
	"slices"
	"strings"
)

// WithoutFields copies a mail, leaving out the named header fields and what a file may have before the header.
func WithoutFields(raw []byte, names ...string) []byte {
	return filterFields(raw, names, false)
}

// OnlyFields copies a mail, leaving out all header fields except the named ones.
func OnlyFields(raw []byte, names ...string) []byte {
	return filterFields(raw, names, true)
}

func filterFields(raw []byte, names []string, keepNamed bool) []byte {
	bodyStart := readFields(raw, maxMailFields).bodyStart
	kept := make([]byte, 0, len(raw))
	keep := !keepNamed // a line that starts no field is treated like the field before it
	for pos := headerStart(raw); pos < bodyStart; {
		line, next := lineAt(raw, pos)
		nameEnd, colon := fieldName(line)
		switch {
		case len(line) == 0:
			keep = true
		case colon >= 0:
			named := containsFold(names, string(line[:nameEnd]))
			keep = named == keepNamed
		}
		if keep {
			kept = append(kept, raw[pos:next]...)
		}
		pos = next
	}
	return append(kept, raw[bodyStart:]...)
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
