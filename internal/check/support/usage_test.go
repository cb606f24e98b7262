package support

import (
	"testing"

	"golang.org/x/net/html"
)

func TestUsageCountsEachFeatureFromItsFirstLine(t *testing.T) {
	var u Usage
	u.AddSheet("a {\n  b { gap: 1px }\n}\n@media print { p { top: 0 } }", 10)
	cell := html.Token{Type: html.StartTagToken, Data: "td", Attr: []html.Attribute{{Key: "style", Val: "gap:2px"}}}
	u.AddToken(cell, 20)
	u.AddToken(cell, 21)

	for slug, want := range map[string]use{
		"css-gap":      {line: 11, count: 3},
		"css-nesting":  {line: 11, count: 1},
		"css-at-media": {line: 13, count: 1},
	} {
		if got := u.uses[slug]; got == nil || *got != want {
			t.Errorf("%s: got %+v, want %+v", slug, got, want)
		}
	}
}
