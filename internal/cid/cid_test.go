package cid_test

import (
	"testing"

	"github.com/catcher-mail/catcher/internal/cid"
	"github.com/catcher-mail/catcher/internal/message"
)

func TestPart(t *testing.T) {
	raw := "Content-Type: multipart/related; boundary=a\r\n\r\n--a\r\n\r\nNo ID\r\n"
	for _, id := range []string{"logo@example.com", "LOGO@example.com", "logo@example.com", "a b", "100%"} {
		raw += "--a\r\nContent-ID: <" + id + ">\r\n\r\nimage\r\n"
	}
	index := cid.NewIndex(message.Parse([]byte(raw + "--a--\r\n")))
	for link, want := range map[string]string{
		"cid:logo@example.com":   "2",
		"cid:LOGO@example.com":   "3",
		"CID:Logo@Example.com":   "2",
		"cid:logo%40example.com": "2",
		"cid:a%20b":              "5",
		"cid:100%":               "6",
		"cid:absent":             "",
		"cid:%":                  "",
		"cid:":                   "",
		"mid:logo@example.com":   "",
	} {
		got := ""
		if part := index.Part(link); part != nil {
			got = part.ID
		}
		if got != want {
			t.Errorf("%s is part %q, want %q", link, got, want)
		}
	}
}

func TestPartByLocation(t *testing.T) {
	tests := []struct{ base, location, link, want string }{
		{"", "logo.png", "logo.png", "2"},
		{"", "logo.png", "other.png", ""},
		{"", "https://example.com/logo.png", "https://example.com/logo.png", "2"},
		{"https://example.com/a/", "https://example.com/a/logo.png", "logo.png", "2"},
		{"https://example.com/a/", "logo.png", "https://example.com/a/logo.png", "2"},
		{"https://example.com/a/", "logo.png", "/logo.png", ""},
	}
	for _, tt := range tests {
		raw := "Content-Type: multipart/related; boundary=a\r\n\r\n" +
			"--a\r\nContent-Type: text/html\r\nContent-Location: " + tt.base + "\r\n\r\nHi\r\n" +
			"--a\r\nContent-Type: image/png\r\nContent-Location: " + tt.location + "\r\n\r\nimage\r\n--a--\r\n"
		got := ""
		if part := cid.NewIndex(message.Parse([]byte(raw))).Part(tt.link); part != nil {
			got = part.ID
		}
		if got != tt.want {
			t.Errorf("%+v: got part %q", tt, got)
		}
	}
}

func TestReplaceAll(t *testing.T) {
	for text, want := range map[string]string{
		`<img src="cid:a@b">`:                  `<img src="[cid:a@b]">`,
		`<img src=CID:a>`:                      `<img src=[CID:a]>`,
		`background: url(cid:a), url('cid:b')`: `background: url([cid:a]), url('[cid:b]')`,
		`acid:rain and cid: alone`:             `acid:rain and cid: alone`,
	} {
		if got := cid.ReplaceAll(text, func(link string) string { return "[" + link + "]" }); got != want {
			t.Errorf("%s = %s, want %s", text, got, want)
		}
	}
}
