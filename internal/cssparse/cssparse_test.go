package cssparse

import (
	"iter"
	"strings"
	"testing"
)

// describe writes each rule and declaration, after "@" if it is in an at-rule and one ">" for each rule around it.
func describe(items iter.Seq[Item]) string {
	var parts []string
	for item := range items {
		prefix := strings.Repeat(">", item.Depth)
		if item.InAtRule {
			prefix = "@" + prefix
		}
		switch item.Kind {
		case Rule:
			parts = append(parts, prefix+strings.Join(item.Selectors(), "|"))
		case Declaration:
			parts = append(parts, prefix+string(item.Name)+"="+item.Value())
		case AtRule:
			parts = append(parts, prefix+"at-"+string(item.Name))
		}
	}
	return strings.Join(parts, " ")
}

func TestSheet(t *testing.T) {
	tests := []struct{ name, css, want string }{
		{"selectors", "/* c */ p.a , #b { COLOR : Red !important }", "p.a|#b >color=red"},
		{"at-rule", "@MEDIA print { a { top: 0 } } b { top: 1px }", "at-media @a @>top=0 b >top=1px"},
		{"at-rule without a block", "@import 'a.css'; b { top: 0 }", "at-import b >top=0"},
		{"nested rule", "a { b { top: 0 } top: 1px }", "a >b >>top=0 >top=1px"},
		{"malformed end of a block", "@media print { a { top: 0 }; } b { top: 1px }", "at-media @a @>top=0 b >top=1px"},
		{"unclosed", "a { top: 0", "a >top=0"},
	}
	for _, tt := range tests {
		if got := describe(Sheet(tt.css)); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestInlineReadsOnAfterAMistake(t *testing.T) {
	got := describe(Inline("oops;; padding: 1px  2px; background: url(data:a;b)"))
	if want := "padding=1px 2px background=url(data:a;b)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzAnySourceIsReadToItsEnd(f *testing.F) {
	f.Add("@media print { a, b { *top: 0; --x: {1} }; } @font-face { src: url(a) } c { d { e: f) } }")
	f.Add("color: red !important; @-a-b; *")
	f.Fuzz(func(t *testing.T, source string) {
		for _, items := range []iter.Seq[Item]{Sheet(source), Inline(source)} {
			for item := range items {
				if item.Depth < 0 || item.End > len(source) {
					t.Fatalf("item = %+v", item)
				}
			}
		}
	})
}
