package weburl

import (
	"slices"
	"testing"
)

func TestFind(t *testing.T) {
	const a = "https://example.com/a"
	tests := []struct {
		name, text string
		want       []string
	}{
		{"colons of prose", "Note: at 10:30, see http://", nil},
		{"end of a sentence", "Open " + a + "?! Or " + a + ".", []string{a, a}},
		{"brackets", "(" + a + "_(1)) <" + a + ">", []string{a + "_(1)", a}},
		{"underlined", "_" + a + "_", []string{a}},
		{"unescaped bar", a + "?user=db|17", []string{a + "?user=db|17"}},
		{"JSON", `"` + a + `?q={"a":1}"`, []string{a + `?q={"a":1}`}},
		{"punctuation in angle brackets", "<" + a + "?user=kim.>.", []string{a + "?user=kim."}},
		{"words in angle brackets", "<" + a + " click here>", []string{a}},
		{"angle bracket never closed", "<" + a + "\n\nb>", []string{a}},
		{"particle after a token", a + "/Zk3v9QxT1mPa7sLd2w/을", []string{a + "/Zk3v9QxT1mPa7sLd2w/"}},
		{"no space before", "here." + a, []string{a}},
		{"no space after", a + "をクリック", []string{a}},
		{"other schemes", "my-app://go mailto:a@example.com", []string{"my-app://go", "mailto:a@example.com"}},
		{"schemes that open nothing", "javascript://x file:///etc/x", nil},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var got []string
			for _, match := range Find(tt.text) {
				got = append(got, match.URL)
				if written := tt.text[match.Start:match.End]; written != match.URL {
					t.Errorf("%q is found at %q", match.URL, written)
				}
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("Find() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestFindJoinsAURLInAngleBrackets(t *testing.T) {
	for _, wrap := range []string{"\n", " \r\n   ", "\n> "} {
		text := "<https://example.com/a1" + wrap + "b2/>"
		want := []Match{{Start: 1, End: len(text) - 1, URL: "https://example.com/a1b2/"}}
		if got := Find(text); !slices.Equal(got, want) {
			t.Errorf("Find(%q) = %v, want %v", text, got, want)
		}
	}
}

func TestResolve(t *testing.T) {
	tests := []struct{ base, href, want string }{
		{"", "\n https://exam\tple.com/a b ", "https://example.com/a%20b"},
		{"", "https://example.com/100%", "https://example.com/100%"},
		{"https://example.com/x/y", "../a", "https://example.com/a"},
		{"/x/y", "a", ""},
		{"", " Java\nScript:x()", ""},
		{"", "https:///a", ""},
	}
	for _, tt := range tests {
		if got := Resolve(ParseBase(tt.base), tt.href); got != tt.want {
			t.Errorf("Resolve(%q, %q) = %q, want %q", tt.base, tt.href, got, tt.want)
		}
	}
}

func TestHasHost(t *testing.T) {
	tests := []struct {
		link, host string
		want       bool
	}{
		{"https://APP.example.com/a", "app.example.com", true},
		{"https://example.com:8443/a", "example.com", true},
		{"https://example.com/a", "example.com:443", true},
		{"http://example.com/a", "example.com:443", false},
		{"https://example.com@other.test/a", "example.com", false},
		{`https://other.test\@example.com/`, "example.com", false},
		{"https://app.example.com", "example.com", false},
	}
	for _, tt := range tests {
		if got := HasHost(tt.link, tt.host); got != tt.want {
			t.Errorf("HasHost(%q, %q) = %t", tt.link, tt.host, got)
		}
	}
}

func TestWithoutTracking(t *testing.T) {
	for link, want := range map[string]string{
		"https://example.com/?utm_source=mail":           "https://example.com/",
		"https://example.com/?ref=a&token=1&lang=de#top": "https://example.com/?token=1#top",
	} {
		if got := WithoutTracking(link); got != want {
			t.Errorf("WithoutTracking(%q) = %q, want %q", link, got, want)
		}
	}
}
