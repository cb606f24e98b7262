package web

import (
	"testing"

	"github.com/catcher-mail/catcher/internal/message"
)

func withImage(page string) *message.Parsed {
	return message.Parse([]byte("Content-Type: multipart/related; boundary=b\r\n\r\n--b\r\nContent-Type: text/html\r\n\r\n" + page +
		"\r\n--b\r\nContent-Type: image/png\r\nContent-ID: <logo@example.com>\r\n\r\npng\r\n--b--\r\n"))
}

func TestForFrame(t *testing.T) {
	const image = "data:image/png;base64,cG5n"
	const newTab = ` target="_blank" rel="noopener noreferrer">`
	for _, tt := range []struct{ name, page, want string }{
		{"doctype and text stay", "<!DOCTYPE html><p>cid:logo@example.com &amp;", "<!DOCTYPE html><p>cid:logo@example.com &amp;"},
		{"inline image", `<IMG SRC="CID:logo%40example.com">`, `<img src="` + image + `">`},
		{"inline image in CSS", `<style>a>b{background:url(cid:logo@example.com)}</style>`, `<style>a>b{background:url(` + image + `)}</style>`},
		{"missing image", `<img src="cid:other">`, `<img src="cid:other">`},
		{"link", `<a target=_top ping=x href=" https://example.com/?a&amp;b">`, `<a href="https://example.com/?a&amp;b"` + newTab},
		{"app link", `<a href="myapp:sign-in">`, `<a href="myapp:sign-in"` + newTab},
		{"link under a base", `<base href="https://example.com/a/"><a href="b">`, `<a href="https://example.com/a/b"` + newTab},
		{"link within the mail", `<a href="#end">`, `<a href="#end">`},
		{"link into the inspector", `<a href="/setup">`, `<a>`},
		{"script links", "<a href='JavaScript:x'><a href='java\tscript:x'><a href='\x01javascript:x'><a href='data:,x'>", `<a><a><a><a>`},
		{"hints and frames", `<link rel=preconnect href=//example.com><meta http-equiv=refresh><iframe srcdoc=x>y`, ``},
		{"hint in noscript", `<noscript><link rel=preconnect></noscript>`, `<noscript></noscript>`},
		{"hint that only a browser sees", `<svg><style><p><LINK/rel=preconnect>`, `<svg><style><p><wbr LINK/rel=preconnect>`},
		{"hint made by dropping a tag", `<<meta>link rel=preconnect>`, `<wbr link rel=preconnect>`},
		{"stylesheet", `<link rel=stylesheet href='https://example.com/"</style>'>`, `<style>@import "https://example.com/%22%3C/style>";</style>`},
	} {
		if got := forFrame(withImage(tt.page)); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestHasRemoteContent(t *testing.T) {
	for page, want := range map[string]bool{
		`<img src="HTTPS://example.com/a">`:                          true,
		`<td background=//example.com/a>`:                            true,
		`<p style="background:url(&quot;http://example.com&quot;)">`: true,
		`<style>@import 'https://example.com'</style>`:               true,
		`<link rel=stylesheet href=https://example.com>`:             true,
		`<a href="https://example.com">url(https://example.com)`:     false,
		`<img src="cid:a"><img src="data:image/png;base64,AA">`:      false,
		`<script src="https://example.com"></script>`:                false,
	} {
		if got := hasRemoteContent(page); got != want {
			t.Errorf("%s: got %t", page, got)
		}
	}
}
