package fold

import (
	"strings"
	"testing"
)

func TestFolding(t *testing.T) {
	tests := []struct{ in, words, loose string }{
		{"  Reset\r\n\tYOUR  password ", "reset your password", "reset your password"},
		{"Café CRÈME", "café crème", "cafe creme"},
		{"Cafe\u0301", "café", "cafe"},
		{"STRAßE", "strasse", "strasse"},
		{"ПАРОЛЬ  Ёлка", "пароль ёлка", "пароль елка"},
		{"ΚΩΔΙΚΌΣ", "κωδικόσ", "κωδικοσ"},
		{"İSTANBUL ışık", "istanbul işik", "istanbul isik"},
		{"Łódź", "łódź", "lodz"},
		{"a\u00a0b\u200bc\u00add", "a bcd", "a bcd"},
		{"ＡＢ１２ が 한", "ａｂ１２ が 한", "ab12 が 한"},
		{"كَلِمَة", "كَلِمَة", "كلمة"},
		{"", "", ""},
	}
	for _, tt := range tests {
		if got := Words(tt.in); got != tt.words {
			t.Errorf("Words(%q) = %q, want %q", tt.in, got, tt.words)
		}
		if got := Loose(tt.in); got != tt.loose {
			t.Errorf("Loose(%q) = %q, want %q", tt.in, got, tt.loose)
		}
		if got, want := LooseLines([]string{"A ", tt.in, " ½½½"}), "a\n"+tt.loose+"\n1⁄21⁄21⁄2\n"; got != want {
			t.Errorf("LooseLines with %q = %q, want %q", tt.in, got, want)
		}
	}
}

func TestALongTextFoldsAsItsPiecesDo(t *testing.T) {
	const piece = "Пе\u0301рвый  ｶﾞ한\u1100\u1161 "
	want := strings.TrimSuffix(strings.Repeat(Loose(piece)+" ", 5000), " ")
	if got := Loose(strings.Repeat(piece, 5000)); got != want {
		t.Errorf("got %d bytes, want %d", len(got), len(want))
	}
}
