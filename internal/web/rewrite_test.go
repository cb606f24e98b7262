package web

import (
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/message"
)

func withImage(page string) *message.Parsed {
	return message.Parse([]byte("Content-Type: multipart/related; boundary=b\r\n\r\n--b\r\nContent-Type: text/html\r\n\r\n" + page +
		"\r\n--b\r\nContent-Type: image/png\r\nContent-ID: <logo@example.com>\r\nContent-Location: https://example.com/logo.png\r\n\r\npng\r\n--b--\r\n"))
}

func TestForFrame(t *testing.T) {
	const image = "data:image/png;base64,cG5n"
	const newTab = ` target="_blank" rel="noopener noreferrer">`
	for _, tt := range []struct{ name, page, want string }{
		{"doctype and text stay", "<!DOCTYPE html><p>cid:logo@example.com &amp;", "<!DOCTYPE html><p>cid:logo@example.com &amp;"},
		{"inline image", `<IMG SRC="CID:logo%40example.com">`, `<img src="` + image + `">`},
		{"inline image in CSS", `<style>a>b{background:url(cid:logo@example.com)}</style>`, `<style>a>b{background:url("` + image + `")}</style>`},
		{"inline image in srcset", `<img srcset="cid:logo@example.com, b.png 2x">`, `<img srcset="` + image + `, b.png 2x">`},
		{"inline image in image-set", `<style>a{b:image-set("cid:logo@example.com" type("image/png"))}</style>`, `<style>a{b:image-set(url("` + image + `") type("image/png"))}</style>`},
		{"image by location", `<img src="https://example.com/logo.png">`, `<img src="` + image + `">`},
		{"image by location under a base", `<base href="https://example.com"><img src="logo.png">`, `<img src="` + image + `">`},
		{"CSS stays as written", `<style>/* x */ a{content:"cid:a";b:URL( 'c' ) ; d:"e</style>`, `<style>/* x */ a{content:"cid:a";b:URL( 'c' ) ; d:"e</style>`},
		{"device width", `<style media="(MIN-device-width:1px)">@media (max-device-width: 480px){}</style>`, `<style media="(min-width:1px)">@media (max-width: 480px){}</style>`},
		{"colour schemes", `<meta name=color-scheme content="Light dark }</style>">`, `<style>:where(html){color-scheme:light dark}</style>`},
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
		{"stylesheet", `<link rel=stylesheet href='https://example.com/"</style>'>`, `<style>@import url("https://example.com/%22%3C/style>");</style>`},
		{"stylesheet for print", `<link rel=stylesheet media='print">' href=//a>`, `<style media="print&#34;&gt;">@import url("//a");</style>`},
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
		`<p style="background:image-set('https://example.com' 1x)">`: true,
		`<img srcset="cid:a 1x,https://example.com/a 2x">`:           true,
		`<base href="https://example.com"><img src="a.png">`:         true,
		`<base href="https://example.com"><a href="a">`:              false,
		`<img src="https://example.com/logo.png">`:                   false,
		`<a href="https://example.com">url(https://example.com)`:     false,
		`<img src="cid:a"><img src="data:image/png;base64,AA">`:      false,
		`<script src="https://example.com"></script>`:                false,
	} {
		if got := hasRemoteContent(withImage(page)); got != want {
			t.Errorf("%s: got %t", page, got)
		}
	}
}

func TestAHugePageIsCutWithANotice(t *testing.T) {
	page := forFrame(withImage(strings.Repeat("word ", maxPreviewBytes/4)))
	if !strings.HasSuffix(page, cutNotice) || len(page) > maxPreviewBytes+len(cutNotice) {
		t.Errorf("the preview has %d bytes, and ends in %q", len(page), page[len(page)-50:])
	}
}

func FuzzRewriteCSSKeepsWhatItHasNoReasonToChange(f *testing.F) {
	for _, seed := range []string{"a{b:url( 'c' )}/* d", "@import \"a\nb\";))", "url(a b) \\\x00 \xff<!-- u+1?", "image-set('a' 1x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, css string) {
		if strings.Contains(strings.ToLower(css), "device-width") {
			t.Skip()
		}
		if got := new(rewriter).rewriteCSS(css); got != css {
			t.Errorf("got %q, want %q", got, css)
		}
	})
}
