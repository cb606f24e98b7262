package weburl

import (
	"slices"
	"strings"
)

// WithoutTracking returns the URL without the well-known parameters that only say where a click came from.
func WithoutTracking(link string) string {
	link, fragment, hasFragment := strings.Cut(link, "#")
	link, query, _ := strings.Cut(link, "?")
	kept := slices.DeleteFunc(strings.Split(query, "&"), IsTrackingParameter)
	if len(kept) > 0 {
		link += "?" + strings.Join(kept, "&")
	}
	if hasFragment {
		link += "#" + fragment
	}
	return link
}

// IsTrackingParameter reports whether a "key=value" of a query is empty or does not change which page opens.
func IsTrackingParameter(parameter string) bool {
	key, _, _ := strings.Cut(parameter, "=")
	return key == "" || key == "ref" || key == "source" || key == "lang" || strings.HasPrefix(key, "utm_")
}
