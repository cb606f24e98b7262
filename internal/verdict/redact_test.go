package verdict

import (
	"testing"

	"github.com/catcher-mail/catcher/internal/phrase"
)

func TestResemblance(t *testing.T) {
	tests := []struct {
		want, got string
		alike     bool
	}{
		{"reader@example.com", "reader@example.org", true},
		{"reader@example.com", "reader@exmaple.com", true},
		{"reader+a@example.com", "reader@example.com", true},
		{"reader@example.com", "raeder@example.com", true},
		{"reader@example.com", "readr@example.com", true},
		{"the.reader@example.com", "thereader@example.com", true},
		{"reader1@example.com", "reader2@example.com", false},
		{"reader1@example.com", "reader12@example.com", false},
		{"reader+a@example.com", "reader+b@example.com", false},
		{"reader@example.com", "reader+b@example.com", false},
		{"reader@example.com", "buyer@example.com", false},
		{"worker-a@example.com", "worker-b@example.com", false},
		{"a@example.com", "b@example.com", false},
	}
	for _, tt := range tests {
		if how := resemblance(tt.want, tt.got); (how != "") != tt.alike {
			t.Errorf("resemblance(%s, %s) = %q", tt.want, tt.got, how)
		}
	}
}

func TestEachKindOfValueIsRedactedForItsAudience(t *testing.T) {
	const same = "="
	codes := []string{"WXYZQR", ""}
	for _, tt := range []struct {
		kind                       phrase.Kind
		value, inMessage, inReport string
	}{
		{phrase.Mail, "Your invoice 2027-0042", same, same},
		{phrase.Mail, "Re: NEW PLAN for [run:ci]", same, same},
		{phrase.Mail, "Use wxy zqr", "Use ***", "Use ***"},
		{phrase.Mail, "482913 is your code", "*** is your code", "*** is your code"},
		{phrase.Mail, "Open https://example.com/v?t=abc now", "Open https://example.com/*** now", "Open https://example.com/*** now"},
		{phrase.Mail, "Open localhost:3000/verify/abc", "Open localhost:3000/***", "Open localhost:3000/***"},
		{phrase.Mail, "Open myapp:verify?t=abc now", "Open myapp:*** now", "Open myapp:*** now"},
		{phrase.Mail, `For "front desk"@example.com`, `For "***@example.com`, `For "***@example.com`},
		{phrase.URL, "http://127.0.0.1:3000?token=abc", "http://127.0.0.1:3000/***", "http://127.0.0.1:3000/***"},
		{phrase.LinkText, "127.0.0.1:3000/verify?t=abc", "127.0.0.1:3000/***", "***"},
		{phrase.LinkText, "localhost/verify/abc", "localhost/***", "***"},
		{phrase.URL, "http://web_app:3000/verify", "http://web_app:3000/***", "http://web_app:3000/***"},
		{phrase.URL, "https://example.com/", same, same},
		{phrase.URL, "https://user:secret@example.com/", "https:***", "https:***"},
		{phrase.URL, "myapp://secret", "myapp:***", "myapp:***"},
		{phrase.Code, "apple-river-stone", "***", "***"},
		{phrase.Reply, "451 4.0.0 Refused by a fault rule", same, same},
		{phrase.Address, "reader@example.com", "r***@example.com", "r***@example.com"},
		{phrase.Filter, "Your invoice 2027-0043", same, same},
		{phrase.Filter, "reader@example.com", same, "r***@example.com"},
		{phrase.Filter, "WXYZQR", "***", "***"},
		{phrase.Header, "abcdef", same, "***"},
		{phrase.FilterHeader, "abcdef", same, "***"},
		{phrase.FilterBody, "Dear reader", same, "***"},
		{phrase.Name, "login.spec.ts/case 1234 types WXYZQR", "login.spec.ts/case 1234 types ***", "login.spec.ts/case 1234 types ***"},
	} {
		for audience, want := range map[Audience]string{FailureMessage: tt.inMessage, RunReport: tt.inReport} {
			if want == same {
				want = tt.value
			}
			if got := NewRedactor(audience, codes).Value(tt.kind, tt.value); got != want {
				t.Errorf("%s %q for audience %d = %q, want %q", tt.kind, tt.value, audience, got, want)
			}
		}
	}
}

func TestWhereAMailsCodesAreUnknownAnyPossibleOneIsHidden(t *testing.T) {
	redactor := NewRedactor(FailureMessage, nil).Unsure()
	for text, want := range map[string]string{
		"Use 482–913 or 482·913": "Use *** or ***", "Use ABC 123 or XK7 PQ2": "Use *** or ***", "Step 2": "Step 2",
	} {
		if got := redactor.Value(phrase.Mail, text); got != want {
			t.Errorf("%q = %q, want %q", text, got, want)
		}
	}
}

func TestAPasswordIsHiddenWhole(t *testing.T) {
	for _, password := range []string{"$#aB3xQ9!!", "dG9rZW4==", "k9x.qz/Tr4", "ab7:cd/ef9"} {
		if got := NewRedactor(FailureMessage, []string{password}).Value(phrase.Mail, "Hello ("+password+")!"); got != "Hello (***)!" {
			t.Errorf("%s gives %q", password, got)
		}
	}
}
