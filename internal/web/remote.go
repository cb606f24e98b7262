package web

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

var (
	remoteInCSS = lazyPattern(`(?i)(url\(|@import)[\s"']*(https?:|//)`)
	remoteURL   = lazyPattern(`(?i)(^|,)\s*(https?:|//)`) // srcset separates URLs with commas
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// hasRemoteContent reports whether allowing remote content would change the page. It only decides whether the
// inspector offers the button; the policy is what blocks requests.
func hasRemoteContent(page string) bool {
	inStyle := false
	for t, raw := range tokens(page) {
		if isStylesheet(t) {
			return true
		}
		if inStyle && remoteInCSS().MatchString(raw) {
			return true
		}
		for _, a := range t.Attr {
			if isRemoteAttribute(t, a) {
				return true
			}
		}
		inStyle = isStartTag(t) && t.Data == "style"
	}
	return false
}

func isRemoteAttribute(t html.Token, a html.Attribute) bool {
	switch {
	case t.Data == "base" && a.Key == "href":
		return true
	case a.Key == "style":
		return strings.Contains(a.Val, "//") && remoteInCSS().MatchString(a.Val)
	case isResourceAttribute(t, a.Key):
		return !slices.Contains(droppedTags, t.Data) && remoteURL().MatchString(a.Val)
	}
	return false
}
