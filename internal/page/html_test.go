package page

import (
	"slices"
	"strings"
	"testing"
)

func TestVisible(t *testing.T) {
	tests := []struct{ name, html, want string }{
		{"no HTML", "", ""},
		{"head, style and script", `<head><title>T</title><style>p{color:red}</style></head><script>x()</script>Hi`, "Hi"},
		{"entities", `Tom&nbsp;&amp; co &lt;3 &#8364;5`, "Tom & co <3 €5"},
		{"inline tags keep words whole", `un<b>believ</b><i>able</i>`, "unbelievable"},
		{"blocks and breaks", "<h1>A</h1><p>b\n  c<br>d</p><div>e</div><div>f</div>", "A\n\nb c\nd\n\ne\nf"},
		{"cells", `<table><tr><td>a<td>b<tr><td>c</table>`, "a b\nc"},
		{"preformatted lines", "<pre>a\nb</pre>", "a\nb"},
		{"span shown as a block", `a<span style="display:block">b</span>c`, "a\nb\nc"},
		{"comments", `a<!-- b --><!--[if mso]>c<![endif]-->d`, "ad"},
		{"display none", `a<div style="DISPLAY: none !important"><div>b</div>c</div>d`, "ad"},
		{"hidden attribute", `<p hidden>a<p>b`, "b"},
		{"no height", `<div style="max-height:0;overflow:hidden">a</div>b`, "b"},
		{"no opacity", `<div style="opacity:0">a</div>b`, "b"},
		{"text in the colour of its background", `<div style="color:#fff;background:#fff">a</div>b`, "b"},
		{"zero font, reset inside", `<td style="font-size:0px">a<div style="font-size:13px">b</div></td>`, "b"},
		{"class rule", `<style>/* c */ .x, #y {display:none}</style><p class="w x">a</p><p id=y>b</p>c`, "c"},
		{"class rule after its element", `<p>a</p><p class=x>b</p><style>p.x{display:none}</style>`, "a"},
		{"inline style beats a class", `<style>.x{display:none}</style><p class=x style="display:block">a</p>`, "a"},
		{"rule for other screens", `<style>@media (max-width:9px){.w{color:red} .x{display:none}}</style><p class=x>a</p>`, "a"},
		{"rule after a malformed block", `<style>@media print{p{color:red};} .x{display:none}</style><p class=x>a</p>b`, "b"},
		{"sheet in an HTML comment", `<style><!-- .x{display:none} --></style><p class=x>a</p>b`, "b"},
		{"comment in a style attribute", `<p style="/* preview */ display:none">a</p>b`, "b"},
		{"semicolon in a string", `<p style="content:';display:none;'">a</p>`, "a"},
		{"hidden from Outlook", `<p style="mso-hide:all">a</p><a href="https://example.com" style="mso-hide:all">b</a>`, "b"},
		{"unclosed hidden span", `<p><span hidden>a</p>b`, "b"},
		{"noscript", `<noscript><b>a</b></noscript>`, "a"},
		{"padding characters", "a&zwnj;&nbsp;&zwnj;&#847; b\u200bc", "a bc"},
		{"joiner inside a Persian word", "می\u200cشود", "می\u200cشود"},
		{"inputs", `<input value=a><input type=hidden value=b>`, "a"},
		{"deep nesting", strings.Repeat("<div><b>", 100_000) + "a" + strings.Repeat("</i>", 100_000), "a"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := FromHTML(tt.html).Visible(); got != tt.want {
				t.Errorf("Visible() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestFromHTMLMarksEmphasisAndStrikes(t *testing.T) {
	p := FromHTML(`a <b>bo</b><strong>ld</strong> <s>old</s> <span style="font-size:24px">large</span>`)
	texts := func(spans Spans) []string {
		var texts []string
		for _, s := range spans {
			texts = append(texts, p.Slice(s))
		}
		return texts
	}
	if got := texts(p.Emphasized); !slices.Equal(got, []string{"bold", "large"}) {
		t.Errorf("Emphasized = %q", got)
	}
	if got := texts(p.Struck); !slices.Equal(got, []string{"old"}) {
		t.Errorf("Struck = %q", got)
	}
}

func TestFromHTMLDescribesLinks(t *testing.T) {
	const url = "https://example.com/a"
	const open = `<a href="` + url + `"`
	tests := []struct {
		name, html string
		want       Link
	}{
		{"words", `See ` + open + `>this <b>one</b></a>`, Link{Span: Span{4, 12}, Label: "this one"}},
		{"button", open + ` style="background:red">Go</a>`, Link{Span: Span{0, 2}, Label: "Go", IsButton: true}},
		{"image", open + `><img alt="Logo"></a>`, Link{Label: "Logo", IsImage: true}},
		{"hidden", open + ` hidden>Go</a>`, Link{IsImage: true, IsHidden: true}},
		{"relative", `<base href="https://example.com/"><a href="a">Go</a>`, Link{Span: Span{0, 2}, Label: "Go"}},
		{"not linked", `<p>` + url + `</p>`, Link{Span: Span{0, len(url)}, Label: url}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			tt.want.URL = url
			if got := FromHTML(tt.html).Links; !slices.Equal(got, []Link{tt.want}) {
				t.Errorf("Links = %+v, want %+v", got, tt.want)
			}
		})
	}
}
