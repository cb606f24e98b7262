package extract

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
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
		{"ink like paper", `<div style="color:#fff;background:#fff">a</div>b`, "b"},
		{"zero font, reset inside", `<td style="font-size:0px">a<div style="font-size:13px">b</div></td>`, "b"},
		{"class rule", `<style>/* c */ .x, #y {display:none}</style><p class="w x">a</p><p id=y>b</p>c`, "c"},
		{"class rule after its element", `<p>a</p><p class=x>b</p><style>p.x{display:none}</style>`, "a"},
		{"inline style beats a class", `<style>.x{display:none}</style><p class=x style="display:block">a</p>`, "a"},
		{"rule for other screens", `<style>@media (max-width:9px){.w{color:red} .x{display:none}}</style><p class=x>a</p>`, "a"},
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
			if got := New("", "other", tt.html).Visible(); got != tt.want {
				t.Errorf("Visible() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestText(t *testing.T) {
	tests := []struct{ name, text, html, want string }{
		{"text body as sent", "a  b\r\n", "<p>c</p>", "a  b\r\n"},
		{"blank text body", " \r\n", `<p>One</p><p>Then <a href="https://example.com/a">go</a>.</p>`, "One\n\nThen go (https://example.com/a)."},
		{"link that shows its URL", "", `<a href="https://example.com/a">https://example.com/a</a>`, "https://example.com/a"},
		{"picture link", "", `<a href="https://example.com/a"><img alt="Pay"></a>`, "Pay (https://example.com/a)"},
		{"hidden link", "", `a<a hidden href="https://example.com/a">b</a>`, "a"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := New("", tt.text, tt.html).Text(); got != tt.want {
				t.Errorf("Text() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestSnippet(t *testing.T) {
	tests := []struct{ name, text, html, want string }{
		{"empty", "", "", ""},
		{"rules dropped", "*****\r\nHello\r\n*****\r\n\r\na - b", "", "Hello a - b"},
		{"HTML before text", "Use an HTML client", "<p hidden>x</p><p>a</p><p>b</p>", "a b"},
		{"just fits", strings.Repeat("é", 160), "", strings.Repeat("é", 160)},
		{"cut between characters", strings.Repeat("語", 5000), "", strings.Repeat("語", 159) + "…"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := New("", tt.text, tt.html).Snippet(); got != tt.want {
				t.Errorf("Snippet() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestDigitValue(t *testing.T) {
	count := 0
	for r := range rune(unicode.MaxRune) {
		if unicode.IsDigit(r) {
			if got := digitValue(r); int(got) != count%10 {
				t.Errorf("digitValue(%U) = %d, want %d", r, got, count%10)
			}
			count++
		}
	}
}

func TestVocabularyIsWellFormed(t *testing.T) {
	for name, terms := range vocabularyLines {
		s := senseNamed(name)
		if s == 0 {
			t.Errorf("unknown sense %q", name)
		}
		for entry := range strings.SplitSeq(terms, ",") {
			entry = strings.TrimSpace(entry)
			if got := readPhrase(strings.Trim(entry, "*")).senses; got&s != s {
				t.Errorf("%q is not read as %s", entry, name)
			}
		}
	}
}

func FuzzMail(f *testing.F) {
	for _, tt := range codeTests {
		f.Add(tt.subject, tt.body, tt.body)
	}
	for _, tt := range linkTests {
		f.Add("", tt.body, tt.body)
	}
	f.Fuzz(func(t *testing.T, subject, text, html string) {
		m := New(subject, text, html)
		if code, codes := m.Code(CodeHint{}), m.Codes(); codes == nil || code != append(codes, "")[0] {
			t.Errorf("Code() = %q, but Codes() = %q", code, codes)
		}
		action, listed := m.Link(LinkHint{}), map[string]bool{"": true}
		for _, link := range m.Links() {
			if listed[link.URL] || strings.HasPrefix(strings.ToLower(link.URL), "javascript:") {
				t.Errorf("Links() has %q", link.URL)
			}
			listed[link.URL] = true
		}
		if !listed[action] {
			t.Errorf("Link() = %q, which Links() lacks", action)
		}
		if snippet := m.Snippet(); utf8.RuneCountInString(snippet) > snippetLength || strings.Contains(snippet, "\n") {
			t.Errorf("Snippet() = %q", snippet)
		}
		if utf8.ValidString(text) && utf8.ValidString(html) && !utf8.ValidString(m.Text()+m.Visible()+m.Snippet()) {
			t.Errorf("invalid UTF-8 in %q, %q or %q", m.Text(), m.Visible(), m.Snippet())
		}
	})
}

func BenchmarkIndex(b *testing.B) {
	const (
		text = "Hello,\n\nYour sign-in code is 482913. It lasts 10 minutes.\n\nOr sign in here: " + actionURL + "\n\n© 2026 Example\n"
		row  = `<tr><td style="padding:12px 24px;font-family:Helvetica,Arial,sans-serif;font-size:16px;line-height:24px;color:#333333">` +
			`<p style="margin:0">Thank you for being with us since the very start.</p></td></tr>`
	)
	for name, rows := range map[string]int{"2kB": 7, "30kB": 145} {
		html := `<p>Your sign-in code is</p><h1>482913</h1>` + button(actionURL, "Sign in") + `<table>` + strings.Repeat(row, rows) + `</table>` + footer
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				m := New("Sign in", text, html)
				_, _, _, _ = m.Visible(), m.Snippet(), m.Code(CodeHint{}), m.Link(LinkHint{})
			}
		})
	}
}
