package page

import (
	"runtime"
	"strings"
	"testing"
)

func TestLargeBodyNeedsLittleMoreMemoryThanItsText(t *testing.T) {
	const size = 12 << 20
	repeat := func(s string) string { return strings.Repeat(s, size/len(s)) }
	tests := []struct{ name, html string }{
		{"embedded picture", `<img src="data:image/png;base64,` + repeat("QUJD") + `">`},
		{"comment", "<!--" + repeat("<p>a") + "-->"},
		{"style element", "<style>" + repeat(".a{color:red}") + "</style>"},
		{"one text", repeat("café &amp; tea ")},
		{"open elements", repeat("<b>")},
		{"emphasis", repeat("<b>a</b> ")},
		{"links", repeat(`<a href="app:a">a</a>`)},
		{"written URLs", repeat("app://a ")},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			source := "<p>first</p>" + tt.html + "<p>last</p>"
			before := liveHeap()
			r := readHTML(source, stylesheet{})
			p := r.finish()
			extra := liveHeap() - before
			runtime.KeepAlive(r)
			runtime.KeepAlive(source)
			if limit := int64(size + 12<<20); extra > limit {
				t.Errorf("reading holds %d MB, want at most %d", extra>>20, limit>>20)
			}
			if !strings.HasPrefix(p.Text, "first") || !strings.HasSuffix(p.Text, "last") {
				t.Errorf("the text of %d bytes lacks its first or last word", len(p.Text))
			}
		})
	}
}

func TestLargeTextIsReadWhole(t *testing.T) {
	const count = maxTokenBytes / 4
	got := FromHTML("<p>" + strings.Repeat("é&amp;語 ", count) + "<b>end</b><script>" + strings.Repeat("<p>x;", count) + "</script>.").Text
	if want := strings.Repeat("é&語 ", count) + "end."; got != want {
		t.Errorf("the text has %d bytes, want %d", len(got), len(want))
	}
}

func liveHeap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
