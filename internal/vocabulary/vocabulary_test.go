package vocabulary

import (
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/chars"
)

func TestLines(t *testing.T) {
	var got []string
	for name, value := range Lines("# note: none\n\nsign-off: bye,  see you\r\n  later\nis: a:b\n") {
		got = append(got, name+"="+strings.Join(Split(value), "|"))
	}
	if want := []string{"sign-off=bye|see you", "sign-off=later", "is=a:b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNormalize(t *testing.T) {
	n := Normalizer{IsUnspaced: chars.IsUnspaced}
	for text, want := range map[string]string{
		"":                    " ",
		"Vérifiez l'E-MAIL !": " verifiez l e mail ",
		"Acme验证码1234":         " acme 验证码 1234 ",
		"done ✔\ufe0f":        " done ",
	} {
		if got := n.Normalize(text); got != want {
			t.Errorf("Normalize(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestNormalizeKeepsSymbols(t *testing.T) {
	n := Normalizer{IsUnspaced: chars.IsUnspaced, FindSymbols: func(folded string) []Symbol {
		i := strings.Index(folded, "12")
		return []Symbol{{Start: i, End: i + 2, Word: "#"}}
	}}
	if got := n.Normalize("Code12, now"); got != " code # now " {
		t.Errorf("Normalize() = %q", got)
	}
}

func TestTermsMatchWholeWordsUnlessStarredOrUnspaced(t *testing.T) {
	n := Normalizer{IsUnspaced: chars.IsUnspaced}
	tests := []struct {
		term, text string
		want       bool
	}{
		{"sign in", "Sign-in now", true},
		{"pin", "shipping", false},
		{"verif*", "Verification", true},
		{"verif*", "unverified", false},
		{"*code", "Bestätigungscode", true},
		{"验证码", "您的验证码是", true},
	}
	for _, tt := range tests {
		if got := strings.Contains(n.Normalize(tt.text), n.Term(tt.term)); got != tt.want {
			t.Errorf("%q in %q = %t", tt.term, tt.text, got)
		}
	}
}

func TestSentences(t *testing.T) {
	afterComma := func(before, _ string) bool { return strings.HasSuffix(before, ",") }
	tests := []struct {
		name       string
		splitter   Splitter
		text, want string
	}{
		{"punctuation", Splitter{}, "One. Two? Three!", "One.|Two?|Three!"},
		{"inside a word", Splitter{}, "See example.com/?a now", "See example.com/?a now"},
		{"abbreviation", Splitter{}, "Order no. 12 is here. Thanks", "Order no. 12 is here.|Thanks"},
		{"no spaces", Splitter{}, "你好。再见", "你好。|再见"},
		{"lines", Splitter{}, "a,\n\nb\tc", "a,|b\tc"},
		{"cells", Splitter{SplitAtTabs: true}, "a\tb", "a|b"},
		{"wrapped line", Splitter{IsWrapped: afterComma}, "a,\nb\nc", "a,\nb|c"},
	}
	for _, tt := range tests {
		if got := strings.Join(slices.Collect(tt.splitter.Sentences(tt.text)), "|"); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}
