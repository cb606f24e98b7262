package chars

import (
	"strings"
	"testing"
)

func TestHeadAndTailKeepCharactersWhole(t *testing.T) {
	tests := []struct {
		n          int
		head, tail string
	}{
		{0, "", ""},
		{2, "a", "b"},
		{3, "a", "b"},
		{4, "a語", "語b"},
		{9, "a語b", "a語b"},
	}
	for _, tt := range tests {
		if head, tail := Head("a語b", tt.n), Tail("a語b", tt.n); head != tt.head || tail != tt.tail {
			t.Errorf("%d bytes: Head = %q and Tail = %q, want %q and %q", tt.n, head, tail, tt.head, tt.tail)
		}
	}
}

func TestAnEmptyTextStartsAndEndsWithNothing(t *testing.T) {
	if StartsWithAny("", "«a") || EndsWithAny("", "»a") {
		t.Error("an empty text matched")
	}
	if !StartsWithAny("«x»", "«a") || !EndsWithAny("«x»", "»a") || StartsWithAny("«x»", "»") {
		t.Error("the wrong end was read")
	}
}

func TestOneLine(t *testing.T) {
	if got := OneLine(" a\r\n\tb\u00a0c "); got != "a b c" {
		t.Errorf("OneLine() = %q", got)
	}
}

func TestClasses(t *testing.T) {
	tests := []struct {
		name    string
		is      func(rune) bool
		yes, no string
	}{
		{"IsInvisible", IsInvisible, "\u00ad\u034f\u061c\u200b\u202e\ufeff", "a \u00a0—\u2028😀"},
		{"IsDecoration", IsDecoration, "*=─━\u200b", "a1.:"},
		{"IsUnspaced", IsUnspaced, "語かカー한ก", "aяع।。"},
		{"IsLetterOrDigit", IsLetterOrDigit, "aЯ語7٤", " _-\ufffd"},
	}
	for _, tt := range tests {
		for _, r := range tt.yes + tt.no {
			if want := strings.ContainsRune(tt.yes, r); tt.is(r) != want {
				t.Errorf("%s(%U) = %t", tt.name, r, !want)
			}
		}
	}
}
