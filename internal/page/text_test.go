package page

import (
	"slices"
	"strings"
	"testing"
)

func TestFromTextLabelsEachURLWithTheWordsBeforeIt(t *testing.T) {
	p := FromText("Hello. Confirm here:\nhttps://example.com/a or [Help](https://example.com/b)")
	var labels []string
	for _, link := range p.Links {
		labels = append(labels, link.Label)
		if p.Slice(link.Span) != link.URL || !p.IsInLink(link.Start) || p.IsInLink(link.End) {
			t.Errorf("the span of %+v is wrong", link)
		}
	}
	if want := []string{"Confirm here", "Help"}; !slices.Equal(labels, want) {
		t.Errorf("labels = %q, want %q", labels, want)
	}
}

func TestSnippet(t *testing.T) {
	full := strings.Repeat("é", MaxSnippetLength)
	tests := []struct{ name, text, want string }{
		{"one line without rules", "=====\r\nHello\r\n\r\na - b", "Hello a - b"},
		{"just fits", full, full},
		{"one word too long", full + " a", strings.Repeat("é", MaxSnippetLength-1) + "…"},
	}
	for _, tt := range tests {
		if got := Snippet(tt.text); got != tt.want {
			t.Errorf("%s: Snippet() = %q, want %q", tt.name, got, tt.want)
		}
	}
}
