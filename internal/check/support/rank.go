package support

import (
	"cmp"
	"slices"
)

// harmlessSlugs are the features that a client can drop without changing the layout: the wrapper that webmail replaces
// with its own, and hints for screen readers and browsers.
var harmlessSlugs = []string{
	"html-doctype", "html-body", "html-comments",
	"html-target", "html-loading-attribute", "html-meta-color-scheme", "css-color-scheme",
	"html-lang", "html-role",
	"html-aria-describedby", "html-aria-hidden", "html-aria-label", "html-aria-labelledby", "html-aria-live",
}

// sortByImpact puts first what the most used clients lack, and puts the harmless features last.
func sortByImpact(features []Feature, clients []Client) {
	mostUsed := func(names []string) (count int) {
		for _, client := range clients {
			if client.MostUsed && slices.Contains(names, client.Name) {
				count++
			}
		}
		return count
	}
	slices.SortStableFunc(features, func(a, b Feature) int {
		switch {
		case a.Harmless && !b.Harmless:
			return 1
		case b.Harmless && !a.Harmless:
			return -1
		}
		return cmp.Or(
			mostUsed(b.Unsupported)-mostUsed(a.Unsupported),
			len(b.Unsupported)-len(a.Unsupported),
			len(b.Partial)-len(a.Partial),
		)
	})
}
