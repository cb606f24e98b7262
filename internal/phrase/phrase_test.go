package phrase

import (
	"testing"
	"time"
)

func TestWording(t *testing.T) {
	for _, tt := range []struct{ got, want string }{
		{Clip("äöü", 3), "äöü"},
		{Clip("äöüß", 3), "äöü…"},
		{QuoteAll([]string{"a\n", "b", "c", "d", "e"}), `"a\n", "b", "c" and 2 more`},
		{Mails(1) + ", " + Mails(2), "1 mail, 2 mails"},
		{Duration(-time.Second), "0 ms"},
		{Duration(61_400 * time.Millisecond), "1m1s"},
	} {
		if tt.got != tt.want {
			t.Errorf("got %q, want %q", tt.got, tt.want)
		}
	}
}
