package phrase

import (
	"testing"
	"time"
)

func TestWording(t *testing.T) {
	for _, tt := range []struct{ got, want string }{
		{Clip("äöü", 3), "äöü"},
		{Clip("äöüß", 3), "äöü…"},
		{QuotedList(Mail, []string{"a\n", "b", "c", "d", "e"}).String(), `"a\n", "b", "c" and 2 more`},
		{Mails(1) + ", " + Mails(2), "1 mail, 2 mails"},
		{Duration(-time.Second), "0 ms"},
		{Duration(61_400 * time.Millisecond), "1m1s"},
	} {
		if tt.got != tt.want {
			t.Errorf("got %q, want %q", tt.got, tt.want)
		}
	}
}

func TestOnlyValuesAreRedacted(t *testing.T) {
	clause := Sprintf("no code of %d characters, only %s", 4, Quoted(Code, "48%s13"))
	text := Sprintf("It went to %s, and has %s.", Bare(Address, "a@example.com"), clause)
	if got := text.String(); got != `It went to a@example.com, and has no code of 4 characters, only "48%s13".` {
		t.Errorf("got %s", got)
	}
	got := text.Render(func(kind Kind, _ string) string { return "<" + string(kind) + ">" })
	if got != `It went to <address>, and has no code of 4 characters, only "<code>".` {
		t.Errorf("got %s", got)
	}
}
