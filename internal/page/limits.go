package page

import "slices"

// Limits that keep the memory for a page near the size of its text, whatever the markup.
const (
	maxOpenElements = 4096
	maxSelectors    = 20_000
	maxLabelBytes   = 4096
	// maxKept is how many links, and how many spans of each kind, are kept from each end of a body.
	maxKept = 5000
)

// AppendBounded appends to a list that keeps its first and its latest n items, and drops some between.
func AppendBounded[S ~[]T, T any](list S, item T, n int) S {
	if len(list) == 3*n {
		list = slices.Delete(list, n, 2*n)
	}
	return append(list, item)
}

// maxHiddenBytes is about how much hidden text a page keeps.
const maxHiddenBytes = 256 << 10
