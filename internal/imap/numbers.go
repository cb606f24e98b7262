package imap

import (
	"cmp"
	"slices"

	"github.com/emersion/go-imap/v2"
)

// stretch is the places from start up to, but not including, end.
type stretch struct{ start, end int }

// stretches resolves a set of numbers. The library writes * as 0. RFC 3501 section 6.4.8: n:* has the last mail even
// where n is above it.
func (box *selection) stretches(set imap.NumSet) (all []stretch) {
	count := len(box.Entries)
	if count == 0 {
		return nil
	}
	switch set := set.(type) {
	case imap.SeqSet:
		for _, r := range set {
			a, b := cmp.Or(int(r.Start), count), cmp.Or(int(r.Stop), count)
			all = append(all, stretch{min(a, b) - 1, min(max(a, b), count)})
		}
	case imap.UIDSet:
		last := box.Entries[count-1].Seq
		for _, r := range set {
			a, b := cmp.Or(int64(r.Start), last), cmp.Or(int64(r.Stop), last)
			start, _ := box.Place(min(a, b))
			end, _ := box.Place(max(a, b) + 1)
			all = append(all, stretch{start, end})
		}
	}
	return all
}

// places gives the places of the mail that a set names and that is still there, in order.
func (box *selection) places(set imap.NumSet) (places []int) {
	for _, s := range box.stretches(set) {
		for place := s.start; place < s.end; place++ {
			if !box.Entries[place].Removed {
				places = append(places, place)
			}
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}
