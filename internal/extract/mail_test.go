package extract

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/page"
	"github.com/catcher-mail/catcher/internal/vocabulary"
)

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
	for _, file := range vocabulary.ReadDir(vocabularyFiles, "vocabulary") {
		for name, value := range vocabulary.Lines(file) {
			want, known := classesByName[name]
			if !known {
				t.Errorf("unknown class %q", name)
			}
			for _, written := range vocabulary.Split(value) {
				if got := classesOf(strings.Trim(written, "*")); got&want != want {
					t.Errorf("%q is not read as %s", written, name)
				}
			}
		}
	}
}

func FuzzMail(f *testing.F) {
	for _, tt := range codeTests {
		f.Add(tt.subject, tt.body, tt.body)
	}
	for _, tt := range secretTests {
		f.Add(tt.body, tt.body, tt.body)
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
		if snippet := m.Snippet(); utf8.RuneCountInString(snippet) > page.MaxSnippetLength || strings.Contains(snippet, "\n") {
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
