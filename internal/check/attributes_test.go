package check

import (
	"testing"

	"golang.org/x/net/html"
)

func TestIsDecorativeReadsTheStyleAsCSS(t *testing.T) {
	for style, want := range map[string]bool{
		"border:0;\n\tWIDTH: 1px !important": true,
		"display : none":                     true,
		"max-width:1px":                      false,
		"width:100px":                        false,
	} {
		img := html.Token{Attr: []html.Attribute{{Key: "style", Val: style}}}
		if got := isDecorative(img); got != want {
			t.Errorf("isDecorative(%q) = %t", style, got)
		}
	}
}
