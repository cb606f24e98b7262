package imap

import (
	"cmp"
	"slices"

	"github.com/emersion/go-imap/v2"
)

// indexRange is the indexes of entries from start up to, but not including, end.
type indexRange struct{ start, end int }

// ranges converts sequence numbers or UIDs to indexes. go-imap represents * as 0. A range can be in either order, so
// n:* includes the last mail even if n is above it (RFC 3501 section 6.4.8).
func (selected *selection) ranges(set imap.NumSet) (all []indexRange) {
	count := selected.Entries.Len()
	if count == 0 {
		return nil
	}
	switch set := set.(type) {
	case imap.SeqSet:
		for _, r := range set {
			a := cmp.Or(int(r.Start), count)
			b := cmp.Or(int(r.Stop), count)
			all = append(all, indexRange{start: min(a, b) - 1, end: min(max(a, b), count)})
		}
	case imap.UIDSet:
		last := selected.Entries.At(count - 1).Seq
		for _, r := range set {
			a := cmp.Or(int64(r.Start), last)
			b := cmp.Or(int64(r.Stop), last)
			start, _ := selected.Index(min(a, b))
			end, _ := selected.Index(max(a, b) + 1)
			all = append(all, indexRange{start, end})
		}
	}
	return all
}

// indexes returns the sorted indexes of the entries in a set, except removed ones.
func (selected *selection) indexes(set imap.NumSet) (indexes []int) {
	for _, r := range selected.ranges(set) {
		for index := r.start; index < r.end; index++ {
			if !selected.Entries.At(index).Removed {
				indexes = append(indexes, index)
			}
		}
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}
