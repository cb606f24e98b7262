package message

import (
	"slices"
	"testing"
)

func TestUnsubscribeURLs(t *testing.T) {
	tests := map[string][]string{
		"":                      nil,
		"https://example.com/u": nil,
		"<mailto:u@a.test>, (web) <https://a.test/u?a,b>": {"mailto:u@a.test", "https://a.test/u?a,b"},
		"<https://example.com/\n u>":                      {"https://example.com/u"},
		"<mailto:u@example.com, <https://example.com/u>":  {"https://example.com/u"},
	}
	for value, want := range tests {
		head := ReadHead(crlf("List-Unsubscribe: " + value + "\n\n"))
		if got := head.UnsubscribeURLs(); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", value, got, want)
		}
	}
}
