package folder

import (
	"slices"
	"testing"
)

func TestEntriesKeepEachStateOnce(t *testing.T) {
	var entries Entries
	for seq := range int64(1000) {
		entries.append([]Entry{{Seq: seq + 1, Flags: []string{"", `\Seen`}[seq%2]}})
	}
	entries.set(1, Entry{Seq: 2, Flags: `\Seen`, Removed: true})
	dropped := entries.dropRemoved()
	if !slices.Equal(dropped, []int{1}) || entries.Len() != 999 || entries.At(2) != (Entry{Seq: 4, Flags: `\Seen`}) {
		t.Errorf("dropped %v, and %d are left with %+v third", dropped, entries.Len(), entries.At(2))
	}
	if len(entries.distinct) != 3 {
		t.Errorf("the states are %v", entries.distinct)
	}
}
