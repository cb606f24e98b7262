package templates

import (
	"strings"
	"testing"
)

func TestCanOpen(t *testing.T) {
	for link, want := range map[string]bool{
		"https://example.com/a":   true,
		"mailto:help@example.com": true,
		"myapp://confirm":         true,
		"":                        false,
		"/relative":               false,
		"//example.com:80":        false,
		"javascript:alert(1)":     false,
		"JavaScript:alert(1)":     false,
		" javascript:alert(1)":    false,
		"java\tscript:alert(1)":   false,
		"data:text/html,Hi":       false,
		"cid:logo":                false,
	} {
		if got := CanOpen(link); got != want {
			t.Errorf("CanOpen(%q) = %v", link, got)
		}
	}
}

func TestLocationKeepsTheSearch(t *testing.T) {
	l := Location{Base: "/mail", Search: "a&b", Before: "c1", Message: "m1", Tab: "raw"}
	tests := []struct{ got, want string }{
		{l.Open("m2"), "/mail/messages/m2?before=c1&q=a%26b"},
		{l.openTab("m1", "text"), "/mail/messages/m1?before=c1&q=a%26b&tab=text"},
		{l.Page(""), "/mail/?q=a%26b"},
		{l.searchURL(""), "/mail/"},
		{l.searchByField("tag", "two words"), "/mail/?q=tag%3A%22two+words%22"},
		{l.api("/raw"), "/mail/v1/messages/m1/raw"},
	}
	for _, tt := range tests {
		if tt.got != tt.want {
			t.Errorf("URL = %s, want %s", tt.got, tt.want)
		}
	}
}

func TestFormats(t *testing.T) {
	tests := []struct{ got, want string }{
		{Subject(" "), "(no subject)"},
		{Subject(strings.Repeat("é", 301)), strings.Repeat("é", 300) + "…"},
		{truncate("café", 4), "caf\uFFFD"},
		{showBidiControls("a\u202egnp.exe"), "a\uFFFDgnp.exe"},
		{plural(1, "mail"), "1 mail"},
		{plural(1200, "mail"), "1,200 mails"},
		{formatMs(999), "999 ms"},
		{formatMs(1500), "1.5 s"},
		{formatMs(90_400), "1m30s"},
	}
	for _, tt := range tests {
		if tt.got != tt.want {
			t.Errorf("got %q, want %q", tt.got, tt.want)
		}
	}
}
