package weburl

import (
	"fmt"
	"testing"
)

func TestParseSrcset(t *testing.T) {
	for srcset, want := range map[string]string{
		"":                               "[]",
		"a.png":                          "[{a.png }]",
		"a.png, b.png 2x":                "[{a.png } {b.png 2x}]",
		" a.png 1x,b.png\n2x, ":          "[{a.png 1x} {b.png 2x}]",
		"data:image/png;base64,AA 100w,": "[{data:image/png;base64,AA 100w}]",
	} {
		if got := fmt.Sprint(ParseSrcset(srcset)); got != want {
			t.Errorf("%q = %s, want %s", srcset, got, want)
		}
	}
}
